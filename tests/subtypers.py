from omigraph import Preprocessor
from omigraph.subtype.settings import SubtypeSettings


def run(method, views, k=None, **settings):
    """A method's `Clustering` of prepared views, or of a dict of DataFrames."""
    views = Preprocessor().fit(views).views_ if isinstance(views, dict) else views
    return SubtypeSettings(k=k or "auto", **settings).subtyper(method).cluster(views)
