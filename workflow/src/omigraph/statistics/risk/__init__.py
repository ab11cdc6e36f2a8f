"""Risk groups learned from survival. Unlike the subtypes, they see the outcome."""
