"""A clustering as result tables."""

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import leaves_list

from omigraph.subtype.clustering import Clustering


def clusters_table(clustering: Clustering) -> pd.DataFrame:
    """Each sample's cluster and, if the method gives them, its memberships."""
    table = pd.DataFrame({"sample": clustering.samples, "cluster": clustering.labels})
    if (memberships := clustering.memberships) is not None:
        table["membership"] = memberships[np.arange(len(table)), clustering.labels - 1]
        names = [f"membership {number + 1}" for number in range(clustering.k)]
        table = table.join(pd.DataFrame(memberships, columns=names))
    return table


def criterion_table(clustering: Clustering) -> pd.DataFrame:
    """The value by which the method judged each k."""
    table = pd.DataFrame(sorted(clustering.criterion.items()), columns=["k", "value"])
    return table.assign(criterion=clustering.criterion_name, chosen=table["k"] == clustering.k)


def picture_tables(clustering: Clustering) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The heat map's similarities in drawing order, and the dendrogram over its rows."""
    picture = clustering.picture
    merges = pd.DataFrame(columns=["left", "right", "height", "size"])
    if picture is None:
        return pd.DataFrame(columns=["sample", "cluster"]), merges
    if picture.linkage is None:
        order = np.argsort(clustering.labels[picture.rows], kind="stable")
    else:
        order = leaves_list(picture.linkage)
        nodes = np.r_[np.argsort(order), len(order) : 2 * len(order)]
        merges = pd.DataFrame(picture.linkage, columns=merges.columns).astype({"size": int})
        merges[["left", "right"]] = nodes[picture.linkage[:, :2].astype(int)]
    rows = picture.rows[order]
    similarity = picture.similarity[np.ix_(order, order)].astype(float).round(3)
    shown = pd.DataFrame({"sample": clustering.samples[rows], "cluster": clustering.labels[rows]})
    return shown.join(pd.DataFrame(similarity, columns=range(1, len(rows) + 1))), merges
