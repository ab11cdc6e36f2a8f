"""Times omigraph beside its peers. Each module lists its `CASES`."""
