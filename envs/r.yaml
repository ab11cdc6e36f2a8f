channels:
  - conda-forge
dependencies:
  - python=3.11.17
  - numpy=2.4.6
  - openpyxl=3.1.5
  - pandas=2.3.3
  - pyarrow=25.0.0
  - scipy=1.17.1
  - threadpoolctl=3.7.0
  - xopen=2.1.0
  - rdata=1.1.0
  - xarray=2026.9.0
