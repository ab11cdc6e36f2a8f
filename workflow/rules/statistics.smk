def statistics_targets(dataset):
    return []
