"""The HTML report, written from the result tables."""
