description: What `snakemake paper` runs on.
type: object
additionalProperties: false
properties:
  reduced:
    description: Smaller simulations and fewer repeats, for a check that takes about a minute.
    type: boolean
    default: false
  cohorts:
    description: >-
      The datasets for FH-Clust's Figs. 6-9 and Tables 1-6. Unset means those of your datasets that
      have `survival` and are not simulated or, if there is none, three small simulated cohorts.
    type: array
    items: {type: string}
    uniqueItems: true
    default: []
  methods:
    description: The subtyping methods to compare on those cohorts, besides `fhclust_paper`.
    type: array
    items:
      enum: [fhclust, fhclust_paper, fhclust_authors, kmeans, spectral, lracluster, pins, snf, mcca, nemo]
    uniqueItems: true
    default: [fhclust, fhclust_authors, kmeans, spectral, lracluster, pins, snf, mcca, nemo]
  gssl: {$ref: paper_gssl.schema.yaml, default: {}}
