channels:
  - conda-forge
dependencies:
  - python=3.11.17
  - decoupler-py=2.1.4
  - jinja2=3.1.6
  - matplotlib-base=3.11.2
  - numba=0.68.0
  - numpy=2.4.6
  - openpyxl=3.1.5
  - pandas=2.3.3
  - pyarrow=25.0.0
  - scikit-learn=1.9.1
  - scipy=1.17.1
  - threadpoolctl=3.7.0
  - xlsxwriter=3.2.9
  - xopen=2.1.0
  # To write and draw brain maps.
  - nibabel=5.4.2
  - nilearn=0.13.1
