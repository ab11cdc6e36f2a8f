"""Standard supervised classifiers on the concatenated views, class-balanced and tuned."""
