"""Accuracy and speed, measured beside the peers. docs/benchmarks.md has the commands."""
