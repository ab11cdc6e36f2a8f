def read_targets(dataset):
    return []
