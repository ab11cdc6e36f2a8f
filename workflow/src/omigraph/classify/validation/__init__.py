"""Cross-validation of any classifier: its design, its scores and what they may be credited to."""
