# The peers that cannot share omigraph's environment: R, and snfpy, which needs an older scikit-learn.
channels:
  - conda-forge
dependencies:
  - python=3.11.17
  - numpy=2.4.6
  - scikit-learn=1.5.2
  - scipy=1.17.1
  - r-base=4.5.3
  - r-survival=3.8_12
  - pip
  - pip:
      - snfpy==0.2.2
