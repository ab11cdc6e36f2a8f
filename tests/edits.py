"""A small simulated project, and an edit of it for every key of the config."""

import copy
import os
import zipfile
from dataclasses import dataclass, field

import anndata
import mudata
import nibabel
import numpy as np
import pandas as pd
import rdata
import yaml

from omigraph.pipeline.demo import write_cohort
from omigraph.simulate import cohort

BASE = """
datasets:
  mine:
    samples: own/samples.tsv
    views: {rna: {path: own/rna.tsv}, protein: {path: own/protein.tsv}}
    label: label
    survival: {time: time, event: event}
    clinical: [age, sex]
subtype: {resamples: 2}
classify: {methods: [gssl], folds: 3, repeats: 1, analyses: []}
statistics: {permutations: 200, risk_permutations: 19}
"""

# What some edits need first. Dotted paths start at the dataset, or with `/` at the top.
SETTINGS = yaml.safe_load("""
genotypes: {views.extra: {path: own/snps.tsv, kind: genotype}}
workbook: {views.extra: {path: own/book.xlsx, sheet: one}}
mudata: {views.extra: {path: own/both.h5mu, modality: one}}
images: {views.extra: {path: "own/images/{sample}.nii", atlas: own/atlas.nii}}
annotated: {views.extra: {path: own/more.tsv, annotation: {path: own/features.xlsx, sheet: one}}}
long: {views.extra: {path: own/long.tsv, long: {sample: id, feature: gene, value: x}}}
files: {views.extra: {path: "own/each/{sample}.tsv", value_column: x}}
segments: {views.extra: {path: own/copies.seg}}
r: {views.extra: {path: own/both.RData, object: one}}
r_table: {samples: {path: own/samples.RData, object: one}}
relapse: {endpoints.relapse: {time: other_time, event: other_event}}
table: {samples: {path: own/samples.xlsx, sheet: one}}
described: {clinical: {age: null, stage: null, dose: null}}
tcga:
  /datasets.other: {views: {rna: {path: own/tcga.tsv}}, ids: tcga}
second:
  new_samples: {views: {rna: {path: new/rna.tsv}}, samples: new/samples.tsv}
saved:
  /datasets.other: {views: {rna: {path: new/rna.tsv}}, model: results/mine/classify/gssl/model.npz}
published: {/subtype.methods: [fhclust_paper]}
fused: {/subtype.methods: [snf]}
propagated: {/classify.methods: [gssl_fixed]}
curve: {/classify.analyses: [learning_curve]}
regions: {/classify.analyses: [regions], views.rna.gene_sets: own/sets.gmt}
fetched:
  views.extra: {path: resources/downloads/pack/more.tsv}
  /downloads.base_url: "http://127.0.0.1:9/a"
imaging:
  /datasets.other:
    samples: own/samples.tsv
    label: sex
    tasks: []
    views: {snp: {path: own/rna.tsv}, fmri: {path: own/more.tsv}, methylation: {path: own/rna.tsv}}
""")

# By key of the reference: the change, after the names of the settings above that it needs.
CHANGES = yaml.safe_load("""
views.<name>.path: [{views.rna.path: own/more.tsv}]
views.<name>.format: [{views.rna.format: table}]
views.<name>.kind: [genotypes, {views.extra.kind: categorical}]
views.<name>.samples_in: [{views.rna.samples_in: columns}]
views.<name>.transform: [{views.rna.transform: rank_normal}]
views.<name>.top_variance: [{views.rna.top_variance: 12}]
views.<name>.max_missing: [{views.protein.max_missing: 0.04}]
views.<name>.min_call_rate: [genotypes, {views.extra.min_call_rate: 1}]
views.<name>.min_maf: [genotypes, {views.extra.min_maf: 0.3}]
views.<name>.ancestry: [genotypes, {views.extra.ancestry: 2}]
views.<name>.weight: [{views.protein.weight: 0}]
views.<name>.regress_out: [{views.rna.regress_out: [sex]}]
views.<name>.id_column: [{views.rna.id_column: feature}]
views.<name>.ignore_columns: [{views.rna.ignore_columns: [sim01]}]
views.<name>.ignore_rows: [{views.rna.ignore_rows: ["*1"]}]
views.<name>.include: [{views.rna.include: [sim01]}]
views.<name>.sample_columns: [{views.rna.sample_columns: "{sample}"}]
views.<name>.header_row: [{views.rna.header_row: 1}]
views.<name>.long.sample: [long, {views.extra.long.sample: neighbour}]
views.<name>.long.feature: [long, {views.extra.long.feature: alias}]
views.<name>.long.value: [long, {views.extra.long.value: squared}]
views.<name>.value_column: [files, {views.extra.value_column: squared}]
views.<name>.absent: [long, {views.extra.absent: 0}]
views.<name>.missing: [genotypes, {views.extra.max_missing: 0.5}, {views.extra.missing: [2]}]
views.<name>.filter.keep: [long, {views.extra.filter.keep: {chr: [1, 2]}}]
views.<name>.filter.drop: [long, {views.extra.filter.drop: {chr: 1}}]
views.<name>.symbol_column: [files, {views.extra.symbol_column: chr}]
views.<name>.collapse: [files, {views.extra.id_column: chr}, {views.extra.collapse: mean}]
views.<name>.measures: [{views.rna.measures: copy_number}]
views.<name>.bin_size: [segments, {views.extra.bin_size: 2000000}]
views.<name>.object: [r, {views.extra.object: two}]
views.<name>.decimal: [{views.rna.decimal: "."}]
views.<name>.sheet: [workbook, {views.extra.sheet: two}]
views.<name>.modality: [mudata, {views.extra.modality: two}]
views.<name>.layer: [mudata, {views.extra.layer: squared}]
views.<name>.atlas: [images, {views.extra.atlas: own/half.nii}]
views.<name>.atlas_labels: [images, {views.extra.atlas_labels: own/atlas.txt}]
views.<name>.region_means: [images, {views.extra.region_means: true}]
views.<name>.gene_sets: [{views.rna.gene_sets: own/sets.gmt}]
views.<name>.annotation.path: [annotated, {views.extra.annotation.path: own/features2.xlsx}]
views.<name>.annotation.id_column: [annotated, {views.extra.annotation.id_column: alias}]
views.<name>.annotation.sheet: [annotated, {views.extra.annotation.sheet: two}]
views.<name>.annotation.symbol_column: [annotated, {views.extra.annotation.symbol_column: alias}]
views.<name>.annotation.group_by: [annotated, {views.extra.annotation.group_by: chr}]
views.<name>.annotation.exclude: [annotated, {views.extra.annotation.exclude: {chr: X}}]
samples.path: [table, {samples.path: own/samples2.xlsx}]
samples.id_column: [table, {samples.id_column: neighbour}]
samples.sheet: [table, {samples.sheet: two}]
samples.header_row: [table, {samples.header_row: 1}]
samples.object: [r_table, {samples.object: two}]
samples.format: [table, {samples.format: table}]
description: [{description: Another sentence.}]
simulated: [{simulated: true}]
tasks: [{tasks: [classify, risk]}]
label: [{label: coin}]
known_labels: [{known_labels: [subtype]}]
split: [{split: side}]
group: [{group: pair}]
survival.time: [{survival.time: other_time}]
survival.event: [{survival.event: other_event}]
survival.event_is: [{survival.event_is: [0]}]
survival.unit: [{survival.unit: days}]
survival.adjust_for: [{survival.adjust_for: [age]}]
survival.times: [{survival.times: [100, 300]}]
endpoints.<name>.time: [relapse, {endpoints.relapse.time: time}]
endpoints.<name>.event: [relapse, {endpoints.relapse.event: event}]
endpoints.<name>.event_is: [relapse, {endpoints.relapse.event_is: [0]}]
clinical.<name>.type: [described, {clinical.dose: {type: numeric}}]
clinical.<name>.missing: [described, {clinical.age: {missing: [60, 61, 62]}}]
clinical.<name>.merge: [described, {clinical.stage: {merge: {early: [I, II]}}}]
regress_out.<name>.*: [{regress_out: {site: null, dose: {type: numeric}}}]
ids: [tcga, {/datasets.other.ids: exact}]
sample_types: [tcga, {/datasets.other.sample_types: ["11"]}]
filter.keep.<name>.min: [{filter.keep.age.min: 48}]
filter.keep.<name>.max: [{filter.keep.age.max: 72}]
filter.drop.<name>.*: [{filter.drop.stage: [IV]}]
filter.exclude: [{filter.exclude: [sim02, sim03]}]
filter.complete: [{filter.complete: true}]
new_samples.views.<name>.*: [second, {new_samples.views.protein.path: new/protein.tsv}]
new_samples.samples.*: [second, {new_samples.samples: new/samples2.tsv}]
new_samples.filter.*: [second, {new_samples.filter.exclude: [sim70]}]
new_samples.label: [second, {new_samples.label: coin}]
new_samples.group: [second, {new_samples.group: pair}]
new_samples.survival.*: [second, {new_samples.survival: {time: other_time, event: other_event}}]
new_samples.clinical.<name>.*: [second, {new_samples.clinical: {stage: {missing: [I]}}}]
new_samples.rescale: [second, {new_samples.rescale: true}]
new_samples.min_overlap: [second, {new_samples.min_overlap: 1}]
model: [saved, {/datasets.other.model: results/mine/subtype/fhclust/model.npz}]
rescale: [saved, {/datasets.other.rescale: true}]
min_overlap: [saved, {/datasets.other.min_overlap: 1}]
subtype: [{subtype.k: 4}]
classify: [{classify.folds: 2}]
/subtype.methods: [{/subtype.methods: [nemo, fhclust]}]
/subtype.k: [{/subtype.k: 2}]
/subtype.names: [{/subtype.names: {"1": Large}}]
/subtype.max_k: [{/subtype.max_k: 2}]
/subtype.resamples: [{/subtype.resamples: 3}]
/subtype.chunks: [{/subtype.chunks: 2}]
/subtype.null_draws: [{/subtype.null_draws: 99}]
/subtype.gini_filter: [fused, {/subtype.gini_filter: [snf]}]
/subtype.membership: [published, {/subtype.membership: sigmoid}]
/subtype.exponent: [published, {/subtype.exponent: 2}]
/subtype.similarity: [published, {/subtype.similarity: euclidean}]
/subtype.neighbours: [fused, {/subtype.neighbours: 12}]
/subtype.snf_rounds: [fused, {/subtype.snf_rounds: 1}]
/classify.methods: [{/classify.methods: [ridge]}]
/classify.priors: [{/classify.priors: observed}]
/classify.folds: [{/classify.folds: 4}]
/classify.repeats: [{/classify.repeats: 2}]
/classify.min_class_size: [{/classify.min_class_size: 12}]
/classify.chunks: [{/classify.repeats: 4}, {/classify.chunks: 2}]
/classify.signature_size: [{/classify.signature_size: 2}]
/classify.top_features: [{/classify.top_features: 3}]
/classify.selection.p_value: [propagated, {/classify.selection.p_value: 0.5}]
/classify.selection.top: [propagated, {/classify.selection.top: 4}]
/classify.selection.skip: [propagated, {/classify.selection.skip: [rna]}]
/classify.graph.bandwidth: [propagated, {/classify.graph.bandwidth: connected}]
/classify.graph.factor: [propagated, {/classify.graph.factor: 3}]
/classify.graph.neighbours: [propagated, {/classify.graph.neighbours: 6}]
/classify.analyses: [{/classify.analyses: [view_ablation, view_subsets]}]
/classify.analysed_methods:
  [curve, {/classify.methods: [gssl, ridge]}, {/classify.analysed_methods: [ridge]}]
/classify.analysis_repeats: [curve, {/classify.analysis_repeats: 2}]
/classify.label_shares: [curve, {/classify.label_shares: [0.5, 1]}]
/classify.permutations:
  [{/classify.analyses: [permutation], /classify.permutations: 2}, {/classify.permutations: 3}]
/classify.best_regions: [regions, {/classify.best_regions: 1}]
/statistics.permutations: [{/statistics.permutations: 300}]
/statistics.markers: [{/statistics.markers: 2}]
/statistics.risk_permutations: [{tasks: [risk]}, {/statistics.risk_permutations: 29}]
/report.sample_ids: [{/report.sample_ids: false}]
/paper.reduced: [{/paper.reduced: true}]
/paper.cohorts: [{simulated: true}, {/paper.cohorts: [mine]}]
/paper.methods: [{/paper.methods: [nemo]}]
/paper.gssl.dataset: [imaging, {/paper.gssl.dataset: other}]
/downloads.base_url: [fetched, {/downloads.base_url: "http://127.0.0.1:9/b"}]
/downloads.attempts: [fetched, {/downloads.attempts: 1}]
/downloads.sha256: [fetched, {/downloads.sha256: {unused: "00"}}]
/seed: [{/seed: 7}]
/threads: [{/threads: 2}]
/memory_factor: [{/memory_factor: 2}]
/time_factor: [{/time_factor: 2}]
""")


@dataclass(frozen=True)
class Edit:
    """`change` sets one key. It has an effect once the patches in `context` are made."""

    change: dict
    context: list = field(default_factory=list)


EDITS = {
    key: Edit(change, [SETTINGS[part] if isinstance(part, str) else part for part in context])
    for key, (*context, change) in CHANGES.items()
}


def patched(patches):
    """The base config with the patches, in their order."""
    config = yaml.safe_load(BASE)
    for path, value in (item for patch in patches for item in patch.items()):
        *parents, last = (path[1:] if path[0] == "/" else f"datasets.mine.{path}").split(".")
        node = config
        for key in parents:
            if not isinstance(node.get(key), dict):
                node[key] = {}
            node = node[key]
        node[last] = copy.deepcopy(value)
    return config


def swap_two_lines(path, rng):
    """Exchange two rows' values, and keep the file's size and date."""
    before, lines = path.stat(), path.read_text().splitlines(keepends=True)
    rows = 1 + rng.choice(len(lines) - 1, 2, replace=False)
    (first, _, one), (second, _, other) = (lines[row].partition("\t") for row in rows)
    lines[rows[0]], lines[rows[1]] = f"{first}\t{other}", f"{second}\t{one}"
    path.write_text("".join(lines))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def write_files(folder):
    rng, own = np.random.default_rng(0), folder / "own"
    given = cohort(80, 3, {"rna": 40, "protein": 20, "more": 30}, effect=2.5, labelled=0.8)
    table = given.samples.assign(
        coin=rng.choice(["heads", "tails"], 80),
        side=np.resize(["train", "train", "test"], 80),
        pair=[f"p{n // 2}" for n in range(80)],
        site=rng.choice(["north", "south"], 80),
        dose=rng.integers(1, 4, 80),
        other_time=rng.integers(1, 900, 80),
        other_event=rng.integers(0, 2, 80),
    )
    for name, rows in (("own", slice(60)), ("new", slice(60, None))):
        views = {view: frame[rows] for view, frame in given.views.items()}
        write_cohort(views | {"protein": views["protein"][2:]}, table[rows], folder / name)
    table[60:].assign(time=table["other_time"]).to_csv(folder / "new/samples2.tsv", sep="\t")
    table, more = table[:60], given.views["more"][:60].fillna(8)
    ids = list(table.index)
    snps = pd.DataFrame(rng.binomial(2, np.linspace(0.1, 0.5, 20), (60, 20)), ids).add_prefix("rs")
    barcodes = [f"TCGA-AA-{n // 2:04}-{'01' if n % 2 else '11'}" for n in range(60)]
    more_views = {"snps": snps.mask(rng.random(snps.shape) < 0.01), "tcga": more.set_axis(barcodes)}
    write_cohort(more_views, table, own)

    features = pd.DataFrame(
        {"alias": more.columns[::-1], "chr": ["X", "1", "2"] * 10}, more.columns
    )
    turned = table.assign(neighbour=np.roll(ids, 1))
    for name, first, second in (
        ("book", more.T, more.T[:12]),
        ("features", features, features[:20]),
        ("features2", features[5:], features),
        ("samples", turned, turned.assign(label=table["coin"])),
        ("samples2", turned.assign(age=table["age"].to_numpy()[::-1]), turned),
    ):
        with pd.ExcelWriter(own / f"{name}.xlsx") as book:
            first.to_excel(book, sheet_name="one", index_label="id")
            second.to_excel(book, sheet_name="two", index_label="id")
    parts = {"one": more.iloc[:, :15], "two": more.iloc[:, 15:]}
    modalities = {n: anndata.AnnData(p, layers={"squared": p**2}) for n, p in parts.items()}
    mudata.MuData(modalities).write(own / "both.h5mu")

    rdata.write_rda(own / "both.RData", parts)
    rdata.write_rda(own / "samples.RData", {"one": table, "two": table.assign(label=table["coin"])})
    long = more.stack().rename_axis(["id", "gene"]).rename("x").reset_index()[:-1]
    long = long.join(features, on="gene").join(turned["neighbour"], on="id")
    long = long.assign(squared=long["x"] ** 2)
    long.to_csv(own / "long.tsv", sep="\t", index=False)
    (own / "each").mkdir()
    for name, rows in long.groupby("id"):
        rows[["gene", "chr", "x", "squared"]].to_csv(own / f"each/{name}.tsv", index=False)
    start = long.groupby("id").cumcount() * 1_000_000 + 1
    segments = {
        "ID": long["id"],
        "chrom": 1,
        "start": start,
        "end": start + 999_999,
        "x": long["x"],
    }
    pd.DataFrame(segments).to_csv(own / "copies.seg", sep="\t", index=False)

    (own / "images").mkdir()
    atlas = np.arange(1, 4, dtype=np.int16).repeat(9).reshape(3, 3, 3)
    images = {f"images/{n}": row.to_numpy()[:27].reshape(3, 3, 3) for n, row in more.iterrows()}
    for name, values in {"atlas": atlas, "half": atlas * (atlas > 1), **images}.items():
        nibabel.save(nibabel.Nifti1Image(values, np.eye(4)), own / f"{name}.nii")
    (own / "atlas.txt").write_text("1 Front\n2 Middle\n3 Back\n")
    sets = given.views["rna"].columns.to_numpy().reshape(2, 20)
    lines = ["\t".join([f"set {n}", "simulated", *genes]) + "\n" for n, genes in enumerate(sets)]
    (own / "sets.gmt").write_text("".join(lines))
    (folder / "resources/downloads").mkdir(parents=True)
    with zipfile.ZipFile(folder / "resources/downloads/pack.zip", "w") as archive:
        archive.write(own / "more.tsv", "more.tsv")
