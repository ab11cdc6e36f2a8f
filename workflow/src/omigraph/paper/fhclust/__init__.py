"""The figures, tables and claims of the FH-Clust paper."""
