description: One cohort. Only `views` is required. Relative paths start at the working directory.
type: object
additionalProperties: false
required: [views]
properties:
  views: {$ref: "#/$defs/views"}
  samples: {$ref: "#/$defs/samples"}
  description:
    description: A sentence for the report.
    type: string
  simulated:
    description: Marks the data as simulated in the report and on its figures.
    type: boolean
    default: false
  tasks:
    description: >-
      What to run. Unset, `subtype`, and `classify` if there is a `label`. `risk` learns Low,
      Medium and High risk groups from survival.
    type: array
    items: {enum: [subtype, classify, risk]}
    uniqueItems: true
  label:
    description: The column of classes to predict. An empty cell is an unlabelled sample.
    type: string
  known_labels:
    description: Columns of known subtypes to compare the clusters with. The `label` is compared too.
    type: array
    items: {type: string}
    default: []
  split:
    description: A column of `train` and `test`, which replaces cross-validation.
    type: string
  group:
    description: A column, such as the subject, whose samples stay on one side of every split.
    type: string
  survival:
    description: The outcome that subtypes are tested against. No clustering sees it.
    type: object
    additionalProperties: false
    required: [time, event]
    properties:
      time:
        description: The column of times to the event or to censoring. Of a list, the first filled one counts.
        type: [string, array]
        items: {type: string}
        minItems: 1
      event:
        description: "The column of events: 1 or 0, true or false, Dead or Alive, `1:DECEASED`."
        type: string
      event_is:
        description: The values that mean an event, under another coding. Others mean censoring.
        $ref: "#/$defs/values"
      unit:
        description: The unit of `time`, for plots and sentences.
        type: string
      adjust_for:
        description: Columns in the adjusted Cox model.
        type: array
        items: {type: string}
        uniqueItems: true
        default: []
      times:
        description: The times at which to report survival. Unset, they follow from the follow-up.
        type: array
        items: {type: number, exclusiveMinimum: 0}
        minItems: 1
  endpoints:
    description: Further outcomes by name, such as relapse, each tested as `survival` is.
    type: object
    propertyNames: {pattern: '^(?!survival$)\w([\w .+-]*[\w+-])?$'}
    additionalProperties:
      type: object
      additionalProperties: false
      required: [time, event]
      properties:
        time: {$ref: "#/properties/survival/properties/time"}
        event: {$ref: "#/properties/survival/properties/event"}
        event_is: {$ref: "#/properties/survival/properties/event_is"}
  clinical:
    description: Columns to test the subtypes against; a list, or a mapping to their settings.
    $ref: "#/$defs/variables"
    default: []
  regress_out:
    description: Columns (batch, site, age) whose linear effect is removed from the views; as `clinical`.
    $ref: "#/$defs/variables"
    default: []
  ids:
    description: "`tcga` keeps barcodes of the `sample_types`, and matches them by patient."
    enum: [exact, tcga]
    default: exact
  sample_types:
    description: "The TCGA sample types that `ids: tcga` keeps, the preferred one first."
    type: array
    items: {type: [integer, string], pattern: '^\d\d?$'}
    minItems: 1
    default: ["01", "03", "09"]
  filter: {$ref: "#/$defs/filter"}
  new_samples:
    description: Another cohort, to classify and to assign to this one's subtypes.
    type: object
    additionalProperties: false
    required: [views]
    properties:
      views:
        $ref: "#/$defs/views"
        description: Some or all of the dataset's views, by the same names and with the same keys.
      samples: {$ref: "#/$defs/samples"}
      filter: {$ref: "#/$defs/filter"}
      label:
        description: Its column of classes, which only scores the calls. Unset, the dataset's.
        type: string
      group:
        description: Its column of patients or sites. Unset, the dataset's.
        type: string
      survival:
        $ref: "#/properties/survival"
        description: Its outcome, with the same keys. Unset, the dataset's.
      clinical:
        $ref: "#/$defs/variables"
        description: Its columns to test the subtypes against. Unset, the dataset's.
      rescale: {$ref: "#/$defs/rescale"}
      min_overlap: {$ref: "#/$defs/min_overlap"}
  model:
    description: A saved model.npz or a signature.tsv. It classifies the dataset's samples, and nothing is fitted.
    type: string
  rescale: {$ref: "#/$defs/rescale"}
  min_overlap: {$ref: "#/$defs/min_overlap"}
$defs:
  views:
    description: The measurements, by name.
    type: object
    minProperties: 1
    additionalProperties: {$ref: view.schema.yaml}
  samples:
    description: >-
      A sample table or a list of them; each a path, or a mapping. Unset, what AnnData, GEO and GCT
      views say of their samples.
    oneOf:
      - {type: string}
      - {$ref: "#/$defs/table"}
      - {type: array, items: {oneOf: [{type: string}, {$ref: "#/$defs/table"}]}}
  table:
    type: object
    additionalProperties: false
    required: [path]
    properties:
      path:
        description: The table's file.
        type: string
      id_column:
        description: The column of ids. Unset, `SAMPLE_ID` or else the first.
        type: string
      sheet: {$ref: "view.schema.yaml#/properties/sheet"}
      header_row: {$ref: "view.schema.yaml#/properties/header_row"}
      object: {$ref: "view.schema.yaml#/properties/object"}
      format: {$ref: "view.schema.yaml#/properties/format"}
  values:
    type: array
    items: {type: [string, number, boolean]}
    minItems: 1
  variables:
    oneOf:
      - {type: array, items: {type: string}, uniqueItems: true}
      - type: object
        additionalProperties:
          type: [object, "null"]
          additionalProperties: false
          properties:
            type:
              description: Unset, text and a few small whole numbers are categorical.
              enum: [numeric, categorical]
            missing:
              description: Further values that mean missing, such as 999.
              $ref: "#/$defs/values"
            merge:
              description: "New levels and the old ones that each replaces, as in `{early: [I, II]}`."
              type: object
              additionalProperties: {$ref: "#/$defs/values"}
  filter:
    description: Which samples to use.
    type: object
    additionalProperties: false
    properties:
      keep:
        description: "By column, the values that a sample must have, or a range `{min: 18, max: 80}`."
        $ref: "#/$defs/conditions"
      drop:
        description: By column, the values or the range that leave a sample out.
        $ref: "#/$defs/conditions"
      exclude:
        description: Ids to leave out.
        $ref: "#/$defs/values"
      complete:
        description: Keep only the samples that are in every view.
        type: boolean
  conditions:
    type: object
    additionalProperties:
      oneOf:
        - {type: [string, number, boolean]}
        - {$ref: "#/$defs/values"}
        - type: object
          additionalProperties: false
          properties:
            min: {description: The least value., type: number}
            max: {description: The greatest value., type: number}
  rescale:
    description: Scale the samples to classify by their own statistics, as for another platform.
    type: boolean
  min_overlap:
    description: The least share of a model's features that a view to classify must have. Unset, 0.5.
    type: number
    exclusiveMinimum: 0
    maximum: 1
