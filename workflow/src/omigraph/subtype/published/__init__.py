"""FH-Clust as published, in two readings."""
