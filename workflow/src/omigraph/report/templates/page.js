"use strict";
const PAGE_ROWS = 15, PAGED_FROM = 61, SORTED_FROM = 3, MISSING_COLOUR = "#d9dde3";
const SAMPLES = ".table:has(> [aria-label='All samples'])";
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const make = (tag, properties, ...children) => {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
};

function reveal(element) {
  for (let e = element; e; e = e.parentElement) if (e.matches("details")) e.open = true;
  element?.scrollIntoView();
}

// Sorts by a click on a heading. A long table also gets a search box, and shows its first rows.
function enliven(box) {
  const body = box.querySelector("tbody"), rows = [...body.rows], headings = all("th", box);
  if (rows.length < SORTED_FROM) return;
  const search = make("input", { type: "search", placeholder: "Search", ariaLabel: "Search" });
  const count = make("span"), more = make("button", { type: "button" }, "Show more");
  const texts = new Map();
  const text = (row) => texts.get(row) ??
    texts.set(row, [...row.cells].map((cell) => cell.textContent).join("\t").toLowerCase()).get(row);
  const first = rows.length < PAGED_FROM ? Infinity : PAGE_ROWS;
  let limit = first;
  const show = () => {
    const wanted = search.value.trim().toLowerCase();
    let found = 0;
    for (const row of rows) {
      row.classList.toggle("off", (wanted !== "" && !text(row).includes(wanted)) || ++found > limit);
    }
    count.textContent = `${Math.min(found, limit)} of ${found.toLocaleString("en")}`;
    more.hidden = found <= limit;
  };
  if (rows.length > PAGE_ROWS) {
    box.prepend(make("div", { className: "tools" }, search, count, more));
    search.oninput = () => { limit = first; show(); };
    more.onclick = () => { limit = Math.min(4 * limit, limit + 1000); show(); };
    show();
  }
  const order = new Intl.Collator("en", { numeric: true }).compare;
  headings.forEach((heading, n) => {
    const numeric = box.style.getPropertyValue(`--align${n + 1}`) !== "";
    const key = ({ dataset, textContent }) => numeric
      ? parseFloat(dataset.value ?? textContent.replace(/[,<≤]/g, "")) : textContent.trim() || NaN;
    heading.tabIndex = 0;
    heading.onkeydown = (event) => { if (event.key === "Enter") heading.click(); };
    heading.onclick = () => {
      const sign = heading.ariaSort === "ascending" ? -1 : 1;
      const keys = new Map(rows.map((row) => [row, key(row.cells[n])]));
      for (const other of headings) other.ariaSort = null;
      heading.ariaSort = sign > 0 ? "ascending" : "descending";
      rows.sort((first, second) => {
        const a = keys.get(first), b = keys.get(second);
        return Number.isNaN(a) - Number.isNaN(b) || sign * (numeric ? a - b : order(`${a}`, `${b}`)) || 0;
      });
      body.replaceChildren();
      for (const row of rows) body.append(row);
      show();
    };
  });
}

// A variable has `values`: numbers, or places in its `levels` and `colours`. Null is missing.
function drawMap(box) {
  const { ids, x, y, variables } = JSON.parse(box.querySelector("script").textContent);
  const choice = make("select", {}, ...variables.map(({ name }) => make("option", {}, name)));
  const canvas = make("canvas", { width: 1500, height: 1000, ariaLabel: "Map of the samples" });
  const legend = make("div", { className: "legend" }), tip = make("div", { className: "tip", hidden: true });
  const tools = make("label", { className: "tools", hidden: !variables.length }, "Colour by", choice);
  box.querySelector("figure").before(make("div", { className: "live" }, tools, canvas, legend, tip));
  const pen = canvas.getContext("2d"), radius = Math.min(Math.max(170 / Math.sqrt(x.length), 2.5), 10);
  const left = (i) => 30 + 1.44 * x[i], top = (i) => 970 - 0.94 * y[i];
  const shade = (share) => `hsl(${60 + 190 * share} 62% ${66 - 40 * share}%)`;
  const circle = (i, size) => { pen.beginPath(); pen.arc(left(i), top(i), size, 0, 2 * Math.PI); };
  let ringed = [];
  const paint = () => {
    const { values = [], levels = [], colours, low, high } = variables[choice.selectedIndex] ?? {};
    const colour = (v) => colours?.[v] ?? shade((v - low) / (high - low || 1));
    pen.clearRect(0, 0, canvas.width, canvas.height);
    pen.globalAlpha = 0.85;
    for (const known of [false, true]) {
      x.forEach((_, i) => {
        if ((values[i] != null) !== known) return;
        pen.fillStyle = known ? colour(values[i]) : MISSING_COLOUR;
        circle(i, radius);
        pen.fill();
      });
    }
    pen.lineWidth = 4;
    for (const i of ringed) { circle(i, radius + 10); pen.stroke(); }
    const keys = low === undefined ? levels.map((name, n) => [name, colours[n]])
      : [low, (low + high) / 2, high].map((v) => [+v.toPrecision(3), colour(v)]);
    if (values.includes(null)) keys.push(["unknown", MISSING_COLOUR]);
    legend.replaceChildren(...keys.map(([name, fill]) =>
      make("span", {}, make("i", { className: "swatch", style: `background: ${fill}` }), name)));
  };
  canvas.onpointermove = canvas.onpointerdown = (event) => {
    const scale = canvas.width / canvas.clientWidth;
    let nearest = -1, least = 14 * scale;
    x.forEach((_, i) => {
      const distance = Math.hypot(left(i) - event.offsetX * scale, top(i) - event.offsetY * scale);
      if (distance < least) [nearest, least] = [i, distance];
    });
    const lines = [...new Set([variables[0], variables[choice.selectedIndex]])]
      .filter((variable) => variable?.values[nearest] != null)
      .map(({ name, values, levels }) => `${name}: ${levels?.[values[nearest]] ?? values[nearest]}`);
    tip.textContent = [ids?.[nearest], ...lines].filter(Boolean).join("\n");
    tip.hidden = !tip.textContent;
    tip.style.left = `${Math.max(Math.min(event.offsetX + 12, box.clientWidth - 240), 0)}px`;
    tip.style.top = `${canvas.offsetTop + event.offsetY + 14}px`;
  };
  canvas.onpointerleave = (event) => { tip.hidden ||= event.pointerType === "mouse"; };
  choice.onchange = paint;
  box.parentElement.querySelector(`${SAMPLES} input`)?.addEventListener("input", ({ target }) => {
    const wanted = target.value.trim().toLowerCase();
    ringed = wanted ? ids.flatMap((id, i) => id.toLowerCase().includes(wanted) ? [i] : []) : [];
    if (ringed.length > 50) ringed = [];
    paint();
  });
  box.closest(".dataset").querySelector(".levels")?.addEventListener("change", ({ target }) => {
    if (target.type !== "radio") return;
    choice.selectedIndex = Math.max(variables.findIndex(({ name }) => name === `Level ${target.value}`), 0);
    paint();
  });
  paint();
}

// The search box in the menu leads to the first dataset that has the sample.
function findSamples(form) {
  const tables = all(SAMPLES), field = form.querySelector("input");
  form.hidden = !tables.length;
  field.oninput = () => field.setCustomValidity("");
  form.onsubmit = (event) => {
    event.preventDefault();
    const wanted = field.value.trim().toLowerCase();
    const box = tables.find((table) => all("td:first-child", table)
      .some((cell) => cell.textContent.toLowerCase().includes(wanted)));
    field.setCustomValidity(box ? "" : "No sample has this id.");
    field.reportValidity();
    const search = box?.querySelector("input");
    if (search) Object.assign(search, { value: field.value }).dispatchEvent(new Event("input"));
    reveal(box);
  };
}

all(".table").forEach(enliven);
all(".map").forEach(drawMap);
findSamples(document.getElementById("find"));
for (const figure of all("figure")) figure.querySelector("a").href = figure.querySelector("img").src;
const follow = (hash) => reveal(document.getElementById(hash.slice(1)));
for (const link of all("a[href^='#']")) link.onclick = () => follow(link.hash);
follow(location.hash);

// For browsers whose style sheets cannot open a folded block.
let closed = [];
onbeforeprint = () => { for (const e of closed = all("details:not([open])")) e.open = true; };
onafterprint = () => { for (const e of closed) e.open = false; };
