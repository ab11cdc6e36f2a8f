def reuse_targets(dataset):
    return []
