"""A few features and their weights, which can be handed on without any patient's data."""

# What the name of each class's column starts with.
WEIGHT = "weight "
