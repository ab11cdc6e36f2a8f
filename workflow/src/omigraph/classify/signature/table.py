"""A signature as one table, and its calls for new samples. docs/signature.md defines the format."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.special import softmax

from omigraph.classify.signature import WEIGHT
from omigraph.classify.signature.elimination import Discriminant, Features
from omigraph.core.errors import InputError, listing
from omigraph.core.storage import read_table, write_table
from omigraph.data.dataset import Dataset
from omigraph.preprocessing.covariates import Terms, design, width_of
from omigraph.preprocessing.defaults import MIN_OVERLAP
from omigraph.preprocessing.matching import IDENTITY
from omigraph.preprocessing.new_samples import MIN_RESCALED, prepare_like
from omigraph.preprocessing.prepared import Prepared, Recipe

FORMAT_VERSION = 1
INTERCEPT = "(intercept)"
COLUMNS = ["view", "feature", "transform", "offset", "centre", "scale", "kind", "format", "size"]
# For each view: the features behind its totals, and the middle 90% of a sample's mean z-score.
COLUMNS += ["total_features", "usual_low", "usual_high"]
# The root mean square of a sample's z-scores, and the median spread of a cohort's, are near 1.
FARTHEST = 2.5
LEAST_SHIFT = 0.25
# The share of its log odds that a sample in other units keeps.
DOUBTED = 0.05


def signature_table(features: Features, model: Discriminant, classes: np.ndarray) -> pd.DataFrame:
    """A row for each feature, the weightiest first, and one for the intercepts."""
    known = np.isfinite(model.intercepts)
    names = [f"{WEIGHT}{name}" for name in classes[known]]
    parts = []
    for view, start in zip(features.views, features.starts, strict=False):
        own = np.flatnonzero(
            (model.columns >= start) & (model.columns < start + len(view.features))
        )
        if len(own):
            parts.append(_rows(view, model.columns[own] - start).set_axis(own))
    table = pd.concat(parts).sort_index()
    weights = pd.DataFrame(model.weights[:, known], columns=names)
    table = table.join(weights).iloc[np.argsort(-np.sum(model.weights**2, axis=1), stable=True)]
    last = pd.DataFrame([[INTERCEPT, *model.intercepts[known]]], columns=["feature", *names])
    table = pd.concat([table, last], ignore_index=True).assign(
        format=FORMAT_VERSION, size=len(table)
    )
    first = [*COLUMNS[:2], *names, *COLUMNS[2:]]
    return table[[*first, *table.columns.drop(first)]]


def _rows(view: Prepared, columns: np.ndarray) -> pd.DataFrame:
    """What brings these features to their z-scores. Ancestry cannot be told from so few."""
    assert view.recipe is not None
    recipe = view.recipe.of(columns)
    low, high = np.quantile(view.values[:, columns].mean(axis=1), [0.05, 0.95]).round(2)
    rows: dict[str, Any] = {
        "total_features": 0 if recipe.basis is None else len(recipe.basis),
        "usual_low": low,
        "usual_high": high,
        "view": view.name,
        "feature": view.features[columns],
        "kind": view.kind,
        **{key: getattr(recipe, key) for key in ("transform", "offset", "centre", "scale")},
        **{key: own for key, own in recipe.annotation.items() if key != "name"},
    }
    terms = [term for term in recipe.covariates if "scores" not in term and width_of(term)]
    for term in terms:
        assert recipe.effects is not None
        name, levels = term["name"], term.get("levels")
        levels = None if levels is None else [*levels, *term.get("average", [])]
        cases = pd.DataFrame(np.nan, range(len(levels or [0])), [t["name"] for t in terms])
        cases[name] = levels or [term["mean"] + 1]
        coded = design(cases, terms, cases.index.to_numpy())
        shifts = coded @ recipe.effects[: coded.shape[1]]
        if levels is None:
            rows |= {f"mean {name}": term["mean"], f"slope {name}": shifts[0]}
            continue
        logs = 0 * shifts if recipe.log_spreads is None else coded @ recipe.log_spreads
        for level, shift, log in zip(levels, shifts, logs, strict=True):
            rows |= {f"shift {name}={level}": shift, f"spread {name}={level}": np.exp(log)}
    return pd.DataFrame(rows)


@dataclass(frozen=True, eq=False)
class Signature:
    """A linear classifier on a few features. Its `table` is a signature.tsv.

    Examples
    --------
    >>> from omigraph import cross_validate
    >>> from omigraph.simulate import cohort
    >>> simulated = cohort()
    >>> tables = cross_validate(simulated.views, simulated.samples["label"], folds=3, repeats=1)
    >>> calls = Signature(tables["signature"]).predict(simulated.views)
    >>> len(calls) == len(simulated.samples)
    True
    """

    table: pd.DataFrame

    @property
    def classes(self) -> list[str]:
        return [name.removeprefix(WEIGHT) for name in self.table if name.startswith(WEIGHT)]

    @property
    def views(self) -> list[Prepared]:
        """Each view's recipe, with one sample at the mean for missing values to follow."""
        return [_view(str(name), rows) for name, rows in self._features.groupby("view")]

    @property
    def _features(self) -> pd.DataFrame:
        return self.table.dropna(subset="view").sort_values(["view", "feature"])

    def save(self, path: str | Path) -> None:
        """Write the table as tab-separated text."""
        write_table(self.table, path)

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """Open a signature.tsv that this or an earlier release wrote."""
        try:
            table = read_table(path, [key for key in IDENTITY if key != "position"])
            signature = cls(table := table.dropna(how="all"))
            weights, rows = table.filter(regex=f"^{WEIGHT}"), signature._features
            if (version := table["format"].max()) > FORMAT_VERSION:
                raise InputError(
                    f"{path} is a signature in format {version}, and this release reads up to "
                    f"format {FORMAT_VERSION}. Upgrade omigraph."
                )
            whole = np.isfinite(weights.to_numpy(float)).all() and rows[COLUMNS].notna().all(
                axis=None
            )
            whole &= (rows["size"] == len(rows)).all() and (rows["scale"] > 0).all()
            whole &= not rows.duplicated(["view", "feature"]).any()
            whole &= table["feature"][table["view"].isna()].tolist() == [INTERCEPT]
            if whole and weights.shape[1] > 1 and signature.views:
                return signature
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}. Check the signature's path.") from None
        except InputError:
            raise
        except (ValueError, KeyError, TypeError):
            pass
        raise InputError(
            f"{path} is not a whole signature. Give a signature.tsv as the workflow wrote it: "
            "tab-separated UTF-8 with decimal points, and each of its rows and columns once. For "
            "fewer features, lower `classify.signature_size`."
        )

    def predict(self, data: Any, **options: Any) -> pd.Series:
        """Each sample's class, or NaN. The options are those of `predict_table`."""
        return self.predict_table(data, **options)["predicted"]

    def predict_table(
        self,
        data: Any,
        *,
        covariates: pd.DataFrame | None = None,
        rescale: bool = False,
        min_overlap: float = MIN_OVERLAP,
    ) -> pd.DataFrame:
        """Classes, probabilities and flags by sample, as in the workflow's predictions.tsv.

        A feature that a sample lacks counts as average. With under `min_overlap` of them, it gets
        no call. `covariates` and `rescale` are as for a saved model. Other views are not read.
        """
        data, views, rows = Dataset.of(data), self.views, self._features
        names, samples = [view.name for view in views], np.sort(data.ids)
        used = [view for view in data.matrices if view.name in names]
        if not used:
            raise InputError(
                f"The signature reads the views {listing(names)}, and these are "
                f"{listing(data.options)}. Name the views as in training."
            )
        data = data.with_views(used, {view.name: data.options[view.name] for view in used})
        scores = np.zeros((len(samples), len(rows)))
        measured, unlike = np.zeros(len(samples)), np.zeros(len(samples), bool)
        for view in prepare_like(data, views, covariates, rescale, min_overlap):
            at = samples.searchsorted(view.samples)
            own = rows[rows["view"] == view.name].iloc[0]
            _require_context(view, data, 0 if rescale else own["total_features"])
            scores[np.ix_(at, rows["view"] == view.name)] = view.values
            measured[at] += (1 - view.imputed) * len(view.features) / len(rows)
            unlike[at] |= _unlike(view, own["usual_low"], own["usual_high"]) & (not rescale)
        weights = self.table[[WEIGHT + name for name in self.classes]].astype(float)
        intercepts = weights[self.table["view"].isna()].to_numpy()
        scores = scores @ weights.loc[rows.index].to_numpy() + intercepts
        chances = softmax(scores * np.where(unlike, DOUBTED, 1)[:, None], axis=1)
        called = (measured > 0) & (measured >= min_overlap - 1e-9)
        notes = {
            "lacks too many of the signature's features": ~called,
            "seems to have other units than the training samples": unlike,
            "some features are missing, and count as average": measured < 1 - 1e-9,
        }
        table = pd.DataFrame(
            {
                "sample": samples,
                "predicted": np.array(self.classes, object)[chances.argmax(axis=1)],
                "confidence": chances.max(axis=1),
                "note": np.select(list(notes.values()), list(notes), ""),
                "unlike_training": unlike,
                "imputed": (1 - measured).round(9),
                **{f"probability {c}": p for c, p in zip(self.classes, chances.T, strict=True)},
            }
        )
        table.loc[~called, ["predicted", "confidence", *table.columns[6:]]] = np.nan
        return table.set_index("sample").loc[data.ids].set_axis(data.samples.index)


def _view(name: str, rows: pd.DataFrame) -> Prepared:
    """The inverse of `_rows`."""
    rows, first = rows.dropna(axis=1, how="all"), rows.iloc[0]
    terms: Terms = []
    levels: dict[str, list[str]] = {}
    effects, logs = [], []
    for kind, _, variable in (column.partition(" ") for column in rows):
        if kind == "slope":
            terms.append({"name": variable, "mean": first[f"mean {variable}"], "spread": 1.0})
            effects.append(rows[f"slope {variable}"])
            logs.append(np.zeros(len(rows)))
        elif kind == "shift":
            levels.setdefault(variable.partition("=")[0], []).append(variable.partition("=")[2])
    for variable, own in levels.items():
        terms.append({"name": variable, "levels": own, "shares": [0] * len(own)})
        effects += [rows[f"shift {variable}={level}"] for level in own]
        logs += [np.log(rows[f"spread {variable}={level}"]) for level in own]
    identity = [key for key in IDENTITY if key in rows or (key == "other" and "variant" in rows)]
    annotation = rows.reindex(columns=identity).fillna({"position": 0}).fillna("")
    recipe = Recipe(
        rows["centre"].to_numpy(float),
        rows["scale"].to_numpy(float),
        first["transform"],
        float(first["offset"]),
        covariates=terms,
        effects=np.array(effects, float) if terms else None,
        log_spreads=np.array(logs, float) if terms else None,
        annotation={
            key: column.to_numpy(int if key == "position" else str)
            for key, column in annotation.items()
        },
    )
    features, mean = rows["feature"].to_numpy(str), np.zeros((1, len(rows)), np.float32)
    return Prepared(name, first["kind"], np.array(["mean"]), features, mean, recipe)


def _require_context(view: Prepared, data: Dataset, total_features: float) -> None:
    """Refuse a transform that needs more samples, or more features, than there are."""
    assert view.recipe is not None
    transform = data.options[view.name].get("transform") or view.recipe.transform
    if transform == "rank_normal" and len(view.samples) < MIN_RESCALED:
        raise InputError(
            f"View {view.name!r} takes `rank_normal`. A signature holds no samples to rank among, "
            f"so it needs {MIN_RESCALED} or more new ones. For fewer, use the model.npz."
        )
    (width,) = (len(own.features) for own in data.matrices if own.name == view.name)
    if transform in ("log_cpm", "clr") and width < MIN_OVERLAP * total_features:
        raise InputError(
            f"View {view.name!r} takes `{transform}`, whose totals were over {total_features:,.0f} "
            f"features in training, and has {width:,}. Give all of them, or set `rescale`."
        )


def _unlike(view: Prepared, low: float, high: float) -> np.ndarray:
    """A mask of the samples whose z-scores are not on the training samples' scale.

    Other units move a sample's mean z-score. One sample must lie far outside its usual range, from
    `low` to `high`; a cohort's median need only lie outside.
    """
    if view.kind != "continuous":
        return np.zeros(len(view.samples), bool)
    means = view.values.mean(axis=1)
    far = np.mean(view.values**2, axis=1) > FARTHEST**2 * (1 + 2 / len(view.features))
    far |= np.maximum(low - means, means - high) > max(high - low, 2 * LEAST_SHIFT)
    if len(means) >= MIN_RESCALED:
        far |= not min(low, -LEAST_SHIFT) <= np.median(means) <= max(high, LEAST_SHIFT)
        far |= not 1 / FARTHEST < np.median(view.values.std(axis=0)) < FARTHEST
    return np.asarray(far)
