description: How subtypes are found.
type: object
additionalProperties: false
properties:
  methods:
    description: The methods to run on each dataset. The report leads with the first.
    type: array
    items: {$ref: "#/$defs/method"}
    minItems: 1
    uniqueItems: true
    default: [fhclust]
  k:
    description: The number of subtypes, or `auto` to let each method choose.
    anyOf: [{type: integer, minimum: 2}, {type: string, enum: [auto]}]
    default: auto
  max_k:
    description: The largest number of subtypes that a method may choose.
    type: integer
    minimum: 2
    default: 15
  resamples:
    description: >-
      How often a method is run again on 80% of the samples, to measure stability; 0 for never.
      Unset means 20, but 0 for `pins`, which is slow.
    type: [integer, "null"]
    minimum: 0
    default: null
  chunks:
    description: The number of jobs that share a method's resamples. It changes no result.
    type: integer
    minimum: 1
    default: 1
  null_draws:
    description: How many datasets without clusters are drawn, to test whether there are clusters.
    type: integer
    minimum: 99
    default: 199
  gini_filter:
    description: >-
      The methods whose views first lose the features that an unsupervised random forest of 500
      trees never uses.
    type: array
    items: {$ref: "#/$defs/method"}
    uniqueItems: true
    default: []
  membership:
    description: For `fhclust_paper`, the function that maps each feature to [0, 1].
    enum: [minmax, triangular, trapezoidal, gaussian, sigmoid]
    default: minmax
  exponent:
    description: For `fhclust_paper`, the exponent p of the Lukasiewicz similarity.
    type: number
    exclusiveMinimum: 0
    default: 1
  similarity:
    description: For `fhclust_paper`, the similarity between two samples' memberships.
    enum: [lukasiewicz, euclidean]
    default: lukasiewicz
  neighbours:
    description: >-
      The size of a neighbourhood in `snf`, `nemo` and `spectral`. Unset means a tenth of the
      samples, a sixth of them, and 20.
    type: [integer, "null"]
    minimum: 2
    default: null
  snf_rounds:
    description: For `snf`, the rounds of fusion.
    type: integer
    minimum: 1
    default: 30
$defs:
  method:
    enum: [fhclust, fhclust_paper, fhclust_authors, kmeans, spectral, lracluster, pins, snf, mcca, nemo]
