"""python snfpy_labels.py VIEWS.npy K NEIGHBOURS ROUNDS: prints the seconds, then the clusters."""

import sys
import time

import numpy as np
import snf
from sklearn.cluster import spectral_clustering

views = np.load(sys.argv[1]).astype(float)
k, neighbours, rounds = map(int, sys.argv[2:])
started = time.perf_counter()
fused = snf.snf(snf.make_affinity(*views, K=neighbours), K=neighbours, t=rounds)
print(time.perf_counter() - started, *spectral_clustering(fused, n_clusters=k, random_state=0))
