"""Classes from few labels: GSSL, its comparisons and their validation."""
