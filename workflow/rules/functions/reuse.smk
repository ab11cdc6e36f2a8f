# A `model` under results/ may be left from another config, which no rule here can remake.
TRAINED_HERE = "|".join(map(re.escape, DATASETS))


def reuse_targets(dataset):
    """The classifier's saved model, and what any saved model says of samples it has not seen."""
    settings, folder = DATASETS[dataset], f"results/{dataset}"
    targets = [f"{folder}/predictions.tsv"] if settings.get("model") else []
    if "classify" in settings["tasks"]:
        if "gssl" in config["classify"]["methods"]:
            targets.append(f"{folder}/classify/gssl/model.npz")
        if settings.get("new_samples"):
            targets.append(f"{folder}/new_samples/classify/predictions.tsv")
    if "subtype" in settings["tasks"] and settings.get("new_samples"):
        methods = config["subtype"]["methods"]
        targets += [f"{folder}/new_samples/subtype/{method}/clusters.tsv" for method in methods]
    return targets


def model_inputs(wildcards):
    """What the default GSSL is trained on, apart from labels."""
    return {
        "views": per_view("results/{dataset}/work/prepared/top/{view}.npz")(wildcards),
        "graphs": per_view("results/{dataset}/work/graphs/{view}.npz")(wildcards),
    }


def unseen_cohort(wildcards, new):
    """The folder and the settings of a dataset's `new_samples`, or else of its own samples."""
    settings, folder = DATASETS[wildcards.dataset], f"results/{wildcards.dataset}"
    return (f"{folder}/new_samples", settings["new_samples"]) if new else (folder, settings)


def unseen_inputs(new):
    def inputs(wildcards):
        folder, settings = unseen_cohort(wildcards, new)
        return {
            "raw": [f"{folder}/work/raw/{view}.npz" for view in sorted(settings["views"])],
            "alignment": f"{folder}/work/alignment.json",
            "sheet": f"{folder}/work/sheet.tsv",
            "checked": ancient(f"{folder}/qc/views.tsv"),
        }

    return inputs


def unseen_options(new):
    def options(wildcards):
        settings = unseen_cohort(wildcards, new)[1]
        return {key: settings[key] for key in ("rescale", "min_overlap") if key in settings}

    return options


def unseen_memory(wildcards, input, attempt):
    """`mem_mb`, by the size of the model and the stored views: the dataset's own says nothing."""
    return math.ceil(memory()(wildcards, attempt) * (1 + 8 * input.size_mb / BASE_MB))
