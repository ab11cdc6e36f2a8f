description: One measurement of the cohort. docs/inputs.md has an example for each format.
type: object
additionalProperties: false
required: [path]
properties:
  path:
    description: The file. For images, a pattern with `{sample}` where the sample id stands.
    type: string
    minLength: 1
  format:
    description: Needed only where the file's name does not show it.
    enum: [table, parquet, geo, gct, anndata, bed, raw, traw, vcf, images]
  kind:
    description: >-
      What a table's values are. Unset, continuous. `similarity` takes a square matrix or an edge
      list.
    enum: [continuous, binary, categorical, genotype, similarity]
  samples_in:
    description: Unset, the ids settle it. If they allow both or neither, columns, and QC says so.
    enum: [columns, rows]
  transform:
    description: Unset means none, but is an error on values that look like raw counts.
    enum: [none, log1p, log_cpm, logit, clr, rank_normal]
  top_variance:
    description: >-
      Keep this many of the most variable features; 0 or null keeps all. Unset, 2,000, and all for
      genotypes and for the published classifiers.
    type: [integer, "null"]
    minimum: 0
  max_missing:
    description: Samples and features with a greater share missing are dropped. Unset, 0.2.
    type: number
    minimum: 0
    maximum: 0.99
  min_call_rate:
    description: The least share of samples in which a SNP must be called. Unset, 0.95.
    type: number
    minimum: 0
    maximum: 1
  min_maf:
    description: The least minor allele frequency of a SNP. Unset, 0.01.
    type: number
    minimum: 0
    maximum: 0.5
  regress_out:
    description: Replaces the dataset's `regress_out` for this view.
    type: array
    items: {type: string}
    uniqueItems: true
  id_column:
    description: The table's column of row names. Unset, the first.
    type: string
  ignore_columns:
    description: Columns of the table that are not to be read.
    type: array
    items: {type: string}
  decimal:
    description: The decimal mark. Needed only if all numbers could be read both ways, as 1,234 can.
    enum: [".", ","]
  sheet:
    description: The worksheet, if a workbook has several.
    type: string
  modality:
    description: The modality of a MuData file. Unset, the view's name.
    type: string
  layer:
    description: The layer of an AnnData or MuData file. Unset, `X`.
    type: string
  atlas:
    description: An image of region numbers, on any grid. It selects and groups the voxels.
    type: string
  atlas_labels:
    description: The regions' names, one per line beside its number.
    type: string
  region_means:
    description: Use each region's mean in place of its voxels.
    type: boolean
  gene_sets:
    description: A GMT file, whose sets become groups of features.
    type: string
  annotation:
    description: A table that describes the features.
    type: object
    additionalProperties: false
    required: [path]
    properties:
      path:
        description: The table's file.
        type: string
      id_column:
        description: The column of feature names. Unset, the first.
        type: string
      sheet: {$ref: "#/properties/sheet"}
      group_by:
        description: The column that names each feature's region or pathway.
        type: string
      exclude:
        description: By column, the values that leave a feature out; `any` means any filled cell.
        type: object
        additionalProperties:
          type: [string, number, array]
          items: {type: [string, number]}
