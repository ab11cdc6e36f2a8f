"""The default classifier: a Gaussian field over every view's features and graph."""
