def subtype_targets(dataset):
    return []
