"""The default FH-Clust: a tested, fuzzy hierarchy of subtypes."""
