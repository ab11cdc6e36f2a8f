"""The experiments, figures and claims of the two papers."""
