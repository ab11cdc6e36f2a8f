"""The default FH-Clust: memberships, a fuzzy relation per view, consensus and dendrogram."""
