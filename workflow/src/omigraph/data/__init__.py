"""Views, and the dataset that holds them."""
