"""The `omigraph` command."""
