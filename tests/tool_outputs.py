"""One made-up table of values, laid out as common programs write theirs.

Each function returns a file's text. A file for one sample takes that sample.
"""

import numpy as np
import pandas as pd

SAMPLES = [f"S{n}" for n in range(1, 9)]
_RNG = np.random.default_rng(0)
_MEANS = _RNG.lognormal(8, 1, (60, 1))
# Features in rows.
VALUES = pd.DataFrame(
    (_MEANS * _RNG.lognormal(0, 0.3, (60, 8))).round(), [f"F{n}" for n in range(60)], SAMPLES
)
NAMES = VALUES.index.to_series()


def whole(low, high):
    return np.random.default_rng(high).integers(low, high, len(VALUES))


def real(low, high):
    return np.random.default_rng(int(high * 7)).uniform(low, high, len(VALUES)).round(4)


def each(pattern, values=VALUES):
    return {pattern.format(name, n=n): values[name] for n, name in enumerate(SAMPLES, 1)}


def table(columns, sep="\t"):
    return pd.DataFrame(columns, NAMES).to_csv(sep=sep, index=False, float_format="%.10g")


def fragpipe():
    about = {
        "Protein": "sp|" + NAMES, "Protein ID": NAMES, "Entry Name": NAMES + "_HUMAN",
        "Gene": "G" + NAMES, "Protein Length": whole(90, 900), "Organism": "Homo sapiens",
        "Protein Probability": real(0.9, 1), "Top Peptide Probability": real(0.9, 0.999),
        "Combined Total Peptides": whole(1, 30), "Combined Spectral Count": whole(1, 300),
    }  # fmt: skip
    counts = each("{} Spectral Count", VALUES // 500)
    return table(about | counts | each("{} Intensity", VALUES * 2) | each("{} MaxLFQ Intensity"))


def diann_matrix():
    about = {
        "Protein.Group": NAMES, "Protein.Names": NAMES + "_HUMAN", "Genes": "G" + NAMES,
        "First.Protein.Description": "a protein", "N.Sequences": whole(1, 40),
        "N.Proteotypic.Sequences": whole(1, 30),
    }  # fmt: skip
    return table(about | each("D:\\runs\\{}.raw"))


def diann_report():
    rows = VALUES.stack().rename_axis(["Protein.Group", "Run"]).rename("PG.MaxLFQ").reset_index()
    rows = pd.concat([rows.assign(**{"Precursor.Id": f"PEPTIDE{n}"}) for n in (2, 3)])
    rows = rows.assign(**{"File.Name": rows["Run"] + ".raw", "Q.Value": 0.001, "RT": 31.5})
    order = ["File.Name", "Run", "Protein.Group", "PG.MaxLFQ", "Precursor.Id", "Q.Value", "RT"]
    return rows[order].to_csv(sep="\t", index=False)


def proteome_discoverer():
    about = {
        "Checked": "False", "Master": "IsMasterProtein", "Accession": NAMES,
        "Description": "a protein", "Coverage [%]": whole(1, 90), "# Peptides": whole(1, 30),
        "# PSMs": whole(1, 400), "MW [kDa]": real(9, 200), "calc. pI": real(4, 11),
    }  # fmt: skip
    return table(about | each("Abundance: F{n}: {}"))


def mzmine():
    about = {"row ID": range(1, 61), "row m/z": real(80, 900), "row retention time": real(1, 12)}
    return table(about | each("{}.mzML Peak area") | {"": ""}, ",")


def xcms():
    mass, time = real(80, 900), real(30, 700)
    about = {
        "": NAMES, "mzmed": mass, "mzmin": mass - 0.001, "mzmax": mass + 0.001, "rtmed": time,
        "rtmin": time - 3, "rtmax": time + 3, "npeaks": whole(4, 12), "KO": whole(1, 5),
        "WT": whole(1, 6),
    }  # fmt: skip
    return table(about | each("{}"), ",")


def msdial():
    about = {
        "Alignment ID": range(60), "Average Rt(min)": real(1, 12), "Average Mz": real(80, 900),
        "Metabolite name": "Unknown", "Adduct type": "[M+H]+", "Fill %": real(0.1, 1),
        "S/N average": real(3, 300), "MS/MS spectrum": "57.1:100",
    }  # fmt: skip
    above = {
        "Class": "ABABABAB", "File type": ["Sample"] * 8, "Injection order": "12345678",
        "Batch ID": "11111111",
    }  # fmt: skip
    top = "".join("\t" * 7 + "\t".join([name, *cells]) + "\n" for name, cells in above.items())
    return top + table(about | each("{}"))


def featurecounts():
    about = {
        "Geneid": NAMES, "Chr": "chr1;chr1", "Start": "10;900", "End": "500;1200",
        "Strand": "+;+", "Length": whole(300, 9000),
    }  # fmt: skip
    return "# Program:featureCounts v2.0.8\n" + table(about | each("mapped/{}.bam"))


def deseq2():
    results = {
        "": NAMES, "baseMean": VALUES.mean(axis=1), "log2FoldChange": real(-3, 3),
        "lfcSE": real(0.1, 0.5), "stat": real(-6, 6), "pvalue": real(0, 1), "padj": real(0, 0.99),
    }  # fmt: skip
    return table(results | each("{}"), ",")


def genomestudio():
    columns = {"PROBE_ID": NAMES, "SYMBOL": "G" + NAMES}
    for name in SAMPLES:
        columns |= {f"{name}.AVG_Signal": VALUES[name], f"{name}.Detection Pval": real(0, 1)}
    return table(columns)


def kallisto(sample="S1"):
    length = whole(300, 9000)
    about = {"target_id": NAMES, "length": length, "eff_length": length - 150.5}
    return table(about | {"est_counts": VALUES[sample], "tpm": VALUES[sample] / length})


def rsem(sample="S1"):
    length = whole(300, 9000)
    return table({
        "gene_id": NAMES, "transcript_id(s)": NAMES + ".1", "length": length,
        "effective_length": length - 150.5, "expected_count": VALUES[sample],
        "TPM": VALUES[sample] / length, "FPKM": VALUES[sample] / length * 2,
    })  # fmt: skip


def bracken(sample="S1"):
    reads = VALUES[sample]
    return table({
        "name": NAMES, "taxonomy_id": whole(2, 99999), "taxonomy_lvl": "S",
        "kraken_assigned_reads": reads - 7, "added_reads": whole(0, 15), "new_est_reads": reads,
        "fraction_total_reads": reads / reads.sum(),
    })  # fmt: skip


def bracken_combined():
    columns = {"name": NAMES, "taxonomy_id": whole(2, 99999), "taxonomy_lvl": "S"}
    for name in SAMPLES:
        columns |= {f"{name}_num": VALUES[name], f"{name}_frac": VALUES[name] / VALUES[name].sum()}
    return table(columns)


def humann():
    parts = VALUES.rename(lambda name: f"{name}|g__Bacteroides.s__Bacteroides_fragilis")
    rows = pd.concat([VALUES.iloc[:1].set_axis(["UNMAPPED"]), VALUES, parts])
    return rows.add_suffix("_Abundance-RPKs").to_csv(sep="\t", index_label="# Gene Family")


def mothur():
    rows = VALUES.T.rename_axis("Group").reset_index()
    rows.insert(0, "label", 0.03)
    rows.insert(2, "numOtus", len(VALUES))
    return rows.to_csv(sep="\t", index=False)


def freesurfer_thickness():
    rows = VALUES.T.assign(BrainSegVolNotVent=1.1e6 + np.arange(8), eTIV=1.5e6 - np.arange(8))
    return rows.to_csv(sep="\t", index_label="lh.aparc.thickness")
