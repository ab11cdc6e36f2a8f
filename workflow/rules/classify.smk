def classify_targets(dataset):
    return []
