"""Files to views and sample annotations, aligned by sample id."""
