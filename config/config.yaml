# The demo. A config that you pass with --configfile replaces these datasets.
# config/README.md describes every key.
seed: 0
datasets:
  simulated:
    description: A simulated cohort with four planted subtypes. No patient in it is real.
    simulated: true
    samples: resources/demo/simulated/samples.tsv
    views:
      expression: {path: resources/demo/simulated/expression.tsv}
      methylation: {path: resources/demo/simulated/methylation.tsv, transform: logit}
      mirna: {path: resources/demo/simulated/mirna.tsv}
    label: label
    survival: {time: time, event: event, unit: days, adjust_for: [age, stage]}
    clinical: [age, sex, stage]
  wisconsin:
    description: >-
      Measurements of cell nuclei in 569 real breast biopsies (Wolberg, Street and Mangasarian,
      University of Wisconsin), as scikit-learn ships them. A fifth of the diagnoses are hidden.
    samples: resources/demo/wisconsin/samples.tsv
    views:
      mean: {path: resources/demo/wisconsin/mean.tsv}
      error: {path: resources/demo/wisconsin/error.tsv}
      worst: {path: resources/demo/wisconsin/worst.tsv}
    label: diagnosis
