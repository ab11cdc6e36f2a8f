"""A view as read to a matrix that is ready for analysis."""
