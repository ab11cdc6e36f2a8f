def report_targets(dataset):
    return []
