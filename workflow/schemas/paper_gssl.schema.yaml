description: The cohort behind the GSSL paper's Figs. 4-7, S2 and S3.
type: object
additionalProperties: false
properties:
  dataset:
    description: >-
      One of your datasets, to stand for the paper's MCIC cohort. It needs a `label` with two
      classes, and views called `snp`, `fmri` and `methylation`, with regions for `fmri`. Unset,
      a simulated cohort of 80 patients and 104 controls is used.
    type: [string, "null"]
    default: null
