"""Defaults that both the library and the rules' estimates need."""

TOP_VARIANCE = 2000
