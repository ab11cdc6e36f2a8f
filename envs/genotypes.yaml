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
  - pip=26.2.1
  # The VCF and pgen readers are not on conda-forge, whose bed-reader needs an older numpy.
  - pip:
      - bed-reader==1.3.0
      - cyvcf2==0.35.1
      - pgenlib==0.95.1
