description: Classification of the datasets that have a `label`.
type: object
additionalProperties: false
properties:
  methods:
    description: The classifiers, all on the same folds. The others are tested against the first.
    type: array
    items: {$ref: "#/$defs/method"}
    minItems: 1
    uniqueItems: true
    default: [gssl, ridge]
  folds:
    description: Stratified folds of cross-validation. A dataset's `split` replaces them.
    type: integer
    minimum: 2
    default: 10
  repeats:
    description: How many times the folds are drawn.
    type: integer
    minimum: 1
    default: 3
  min_class_size:
    description: Smaller classes are left out of validation and named. The final fit keeps them.
    type: integer
    minimum: 2
    default: 2
  chunks:
    description: Jobs that share a method's folds, ten folds at a time. The results stay the same.
    type: integer
    minimum: 1
    default: 1
  top_features:
    description: A feature counts as selected in a fold if it is among this many best of its view.
    type: integer
    minimum: 1
    default: 20
  selection:
    description: The t-test (ANOVA for more classes) that the published methods run in each fold.
    type: object
    additionalProperties: false
    default: {}
    properties:
      p_value:
        description: Keep the features with a smaller p. 1 keeps all.
        type: number
        exclusiveMinimum: 0
        maximum: 1
        default: 0.05
      top:
        description: Keep this many of each view's best features instead.
        type: [integer, "null"]
        minimum: 1
        default: null
      skip:
        description: Views that keep all their features.
        type: array
        items: {type: string}
        default: []
  graph:
    description: The Gaussian graphs of `gssl_paper`, `gssl_fixed`, `gssl_vote` and `harmonic`.
    type: object
    additionalProperties: false
    default: {}
    properties:
      bandwidth:
        description: >-
          `disconnected` is the least bandwidth that links every sample to a labelled one (the
          paper's Algorithm 1). `connected` is its Eq. 13, which `gssl_vote` always uses.
        enum: [disconnected, connected]
        default: disconnected
      factor:
        description: K of Eq. 13, the multiple of the largest distance to a nearest neighbour.
        type: number
        minimum: 1
        default: 2
      neighbours:
        description: >-
          Join samples that are each among this many nearest of the other, in place of samples
          within the bandwidth.
        type: [integer, "null"]
        minimum: 1
        default: null
  analyses:
    description: >-
      Further analyses, each of which repeats the validation several times. `view_ablation` leaves
      out each view; `view_subsets` scores single views and pairs; `graph_types` compares both
      bandwidths for each listed method that has the choice; `learning_curve` hides labels;
      `permutation` shuffles them; `regions` ranks the groups of features.
    type: array
    items: {enum: [view_ablation, view_subsets, graph_types, learning_curve, permutation, regions]}
    uniqueItems: true
    default: [view_ablation]
  analysed_methods:
    description: The methods that `analyses` run on. Empty means the first of `methods`.
    type: array
    items: {$ref: "#/$defs/method"}
    uniqueItems: true
    default: []
  analysis_repeats:
    description: Repeats of the folds in `analyses`. They are the first repeats of the validation.
    type: integer
    minimum: 1
    default: 1
  label_shares:
    description: The shares of the training labels that `learning_curve` keeps.
    type: array
    items: {type: number, exclusiveMinimum: 0, maximum: 1}
    minItems: 1
    uniqueItems: true
    default: [0.1, 0.2, 0.4, 0.7, 1]
  permutations:
    description: Shuffles in the `permutation` test. Its least p is 1 / (this + 1).
    type: integer
    minimum: 1
    default: 99
  best_regions:
    description: How many of the best regions `regions` combines.
    type: integer
    minimum: 1
    default: 5
$defs:
  method:
    enum:
      [gssl, gssl_paper, gssl_fixed, gssl_vote, harmonic, mmn, snf_svm, svm, ridge, random_forest]
