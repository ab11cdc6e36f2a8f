"""Standard supervised classifiers, each tuned within the training labels."""
