"""What the name of a row or column says about it."""

import re

# Columns that describe a feature, even where they hold numbers.
DESCRIPTIVE = re.compile(
    r"entrez.*|(ncbi|gene|locus|probe|ensembl)[ _.]?(gene)?[ _.]?id|(hugo|gene)?[ _.]?symbol"
    r"|(gene)?[ _.]?(name|description)|chr(om(osome)?)?|strand|cytoband",
    re.IGNORECASE,
)
# Among samples, these name a description of the features. Among features they may be measured.
POSITIONAL = re.compile(r"start|end|stop|length|pos(ition)?|total|sum|mean|average", re.IGNORECASE)
SYMBOL = re.compile(
    r"(hugo|hgnc|gene|external[ _.]gene)?[ _.]?symbols?|(external[ _.])?gene[ _.]?names?"
    r"|(pg\.)?genes?|ucsc_refgene_name",
    re.IGNORECASE,
)
# Words for a quantity or a property of features. They raise a doubt, which the values must confirm.
_QUANTITY = re.compile(
    r"((max)?lfq|ibaq|intensit(y|ies)|abundance|quantity|area|height|signal|beta|expression|expr"
    r"|concentration|value|count|read|[rf]pkm?|tpm|cpm|npx|(un)?stranded|frac(tion)?|percent|pct"
    r"|ratio|score|probability|[pq]val(ue)?|padj|fdr|(log)?fc|lfc|fold|stat|detection|lod|loq"
    r"|mean|median|ave|average|avg|total|sum|min|max|sd|std|stdev|var|variance|cv|rsd|freq(uency)?"
    r"|maf|num|number|rank|index|id|taxid|length|size|weight|mw|mass|ppm|mz|(mz|rt)(med|min|max)"
    r"|retention|charge|n?peak|peptide|psm|sequence|coverage|spectral|unique|combined|gc|start|end"
    r"|pos|position|bp|missing|vst|rlog|(un)?methylated"
    r"|norm|normali[sz]ed)s?"
)


def words(name: str) -> list[str]:
    """The name's runs of letters in lower case, parted where `camelCase` parts them."""
    return [word.lower() for word in re.findall(r"[A-Z]{2,}s\b|[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)]


def quantities(name: str) -> set[str]:
    """The words in the name that stand for a quantity, such as `score` or `intensity`."""
    if re.fullmatch(r"[A-Za-z]+\d+", name):  # such as a cell line
        return set()
    plain = re.findall(r"[a-z]+", name.lower().replace("m/z", "mz"))
    found = set(filter(_QUANTITY.fullmatch, [*words(name), *plain]))
    return found - {"id", "number"} if re.search(r"\d$", name) else found  # such as `ID_17`
