"""The sections of a dataset's report, each built from result tables."""
