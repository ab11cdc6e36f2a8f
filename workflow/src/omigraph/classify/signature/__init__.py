"""A few features and their weights, which can be handed on without any patient's data."""
