description: One measurement of the cohort. docs/inputs.md has an example for each format.
type: object
additionalProperties: false
required: [path]
properties:
  path:
    description: The file; or, for one file per sample, a pattern with `{sample}` where its id stands.
    type: string
    minLength: 1
  format:
    description: Needed only where the file's name does not show it.
    enum: [table, parquet, rds, geo, gct, anndata, bed, pgen, raw, traw, vcf, maf, seg, images]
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
  weight:
    description: >-
      The view's say in the subtypes. `auto` lets the method decide. With 0 the view only describes
      them, and its p-values are real tests.
    anyOf: [{enum: [auto]}, {type: number, minimum: 0}]
  ancestry:
    description: For genotypes, how many principal components to compute and regress out; 10 is usual.
    type: integer
    minimum: 0
  regress_out:
    description: Replaces the dataset's `regress_out` for this view.
    type: array
    items: {type: string}
    uniqueItems: true
  id_column:
    description: The table's column of row names. Unset, the first.
    type: string
  ignore_columns:
    description: Columns of the table that are not to be read. `*` stands for any text.
    $ref: "#/$defs/names"
  ignore_rows:
    description: Rows that are not to be read, by name; as `ignore_columns`.
    $ref: "#/$defs/names"
  include:
    description: Rows or columns that are samples or features, though they look like something else.
    $ref: "#/$defs/names"
  sample_columns:
    description: 'Which columns hold samples, and where their id stands, as in "LFQ intensity {sample}".'
    type: string
    pattern: '\{sample\}'
  header_row:
    description: The line that names the columns, counted from 1; 0 if there is none. Unset, it is found.
    type: integer
    minimum: 0
  long:
    description: The columns of a table that has a row for each sample and feature.
    type: object
    additionalProperties: false
    required: [sample, feature, value]
    properties:
      sample: {description: The column of sample ids., type: string}
      feature: {description: The column of feature names., type: string}
      value: {description: The column of values., type: string}
  value_column:
    description: The column to read from each sample's file or from a SEG file; a name, or a number from 1.
    type: [string, integer]
  absent:
    description: The value of a feature that a long table, a SEG file or a sample's file does not list. Unset, missing.
    type: number
  missing:
    description: Further codes that mean missing, such as `[0, Filtered]`. For images it is `[0]` if unset.
    type: array
    items: {type: [string, number]}
  filter:
    description: Which of the table's rows to read. Values ignore case, and `*` stands for any text.
    type: object
    additionalProperties: false
    properties:
      keep:
        description: By column, the values that a row must have.
        $ref: "#/$defs/conditions"
      drop:
        description: 'By column, the values that leave a row out, as in `{Reverse: "+"}`.'
        $ref: "#/$defs/conditions"
  symbol_column:
    description: The column of gene symbols beside the features' ids. Unset, one that is named so.
    type: string
  collapse:
    description: >-
      How features of one name, or of one gene symbol where that is known, become one. Unset, they
      stay apart.
    enum: [mean, median, sum, max, highest_mean]
  measures:
    description: Has the view summarised as mutations or as copy number. MAF and SEG files imply it.
    enum: [mutations, copy_number]
  bin_size:
    description: The length in bases of the bins of a SEG file. Unset, 1,000,000.
    type: integer
    minimum: 1000
  object:
    description: The matrix or data frame, if an R file has several; `list$member` within a list.
    type: string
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
      symbol_column:
        description: The column of gene symbols, for `gene_sets` and `collapse`. Unset, one that is named so.
        type: string
      group_by:
        description: The column that names each feature's region or pathway.
        type: string
      exclude:
        description: By column, the values that leave a feature out; `any` means any filled cell.
        type: object
        additionalProperties:
          type: [string, number, array]
          items: {type: [string, number]}
$defs:
  names:
    type: array
    items: {type: string}
  conditions:
    type: object
    additionalProperties:
      type: [string, number, boolean, array]
      items: {type: [string, number, boolean]}
