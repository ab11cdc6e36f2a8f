"""The methods that FH-Clust is compared with."""
