"""Tests of groups against survival and clinical variables."""
