"""Optional analyses. Each takes an Experiment and gives tables by name."""
