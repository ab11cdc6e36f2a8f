# The FH-Clust paper's ten cohorts, from the benchmark of Rappoport and Shamir (2018), with the
# paper's preprocessing. The archives are fetched from `downloads.base_url`, an address that has not
# been tried. You can also place them in resources/downloads/ yourself.
#
#   snakemake --cores all --configfile config/tcga.yaml           the report
#   snakemake paper --cores all --configfile config/tcga.yaml     the paper's figures
#
# The paper's filter of X, Y and SNP probes is skipped, since it needs Illumina's annotation. To
# apply it, add this to each methylation view:
#   annotation: {path: probes.tsv, exclude: {chr: [chrX, chrY], CpG_rs: any}}
subtype:
  methods: [fhclust, fhclust_paper, kmeans, spectral, lracluster, pins, snf, mcca, nemo]
  gini_filter: [fhclust_paper]
datasets:
  AML:
    ids: tcga
    sample_types: ["01", "03", "06"]
    filter: {complete: true}
    samples: [resources/downloads/aml/survival, resources/downloads/clinical/aml]
    views:
      expression: {path: resources/downloads/aml/exp, transform: log1p}
      methylation: {path: resources/downloads/aml/methy}
      mirna: {path: resources/downloads/aml/mirna, transform: log1p, top_variance: 0}
    survival: {time: Survival, event: Death, unit: days}
    clinical: &demographic [gender, age_at_initial_pathologic_diagnosis]
  BIC:
    ids: tcga
    filter: {complete: true}
    samples: [resources/downloads/breast/survival, resources/downloads/clinical/breast]
    views:
      expression: {path: resources/downloads/breast/exp, transform: log1p}
      methylation: {path: resources/downloads/breast/methy}
      mirna: {path: resources/downloads/breast/mirna, transform: log1p, top_variance: 0}
    survival: {time: Survival, event: Death, unit: days}
    clinical: &staged
      - gender
      - age_at_initial_pathologic_diagnosis
      - pathologic_T
      - pathologic_N
      - pathologic_M
      - pathologic_stage
  COAD:
    ids: tcga
    filter: {complete: true}
    samples: [resources/downloads/colon/survival, resources/downloads/clinical/colon]
    views:
      expression: {path: resources/downloads/colon/exp, transform: log1p}
      methylation: {path: resources/downloads/colon/methy}
      mirna: {path: resources/downloads/colon/mirna, transform: log1p, top_variance: 0}
    survival: {time: Survival, event: Death, unit: days}
    clinical: *staged
  GBM:
    ids: tcga
    filter: {complete: true}
    samples: [resources/downloads/gbm/survival, resources/downloads/clinical/gbm]
    views:
      expression: {path: resources/downloads/gbm/exp, transform: none}
      methylation: {path: resources/downloads/gbm/methy}
      mirna: {path: resources/downloads/gbm/mirna, transform: none, top_variance: 0}
    survival: {time: Survival, event: Death, unit: days}
    clinical: *demographic
  KIRC:
    ids: tcga
    filter: {complete: true}
    samples: [resources/downloads/kidney/survival, resources/downloads/clinical/kidney]
    views:
      expression: {path: resources/downloads/kidney/exp, transform: log1p}
      methylation: {path: resources/downloads/kidney/methy}
      mirna: {path: resources/downloads/kidney/mirna, transform: log1p, top_variance: 0}
    survival: {time: Survival, event: Death, unit: days}
    clinical:
      - gender.demographic
      - age_at_initial_pathologic_diagnosis
      - pathologic_T
      - pathologic_N
      - pathologic_M
      - tumor_stage.diagnoses
  LIHC:
    ids: tcga
    filter: {complete: true}
    samples: [resources/downloads/liver/survival, resources/downloads/clinical/liver]
    views:
      expression: {path: resources/downloads/liver/exp, transform: log1p}
      methylation: {path: resources/downloads/liver/methy}
      mirna: {path: resources/downloads/liver/mirna, transform: log1p, top_variance: 0}
    survival: {time: Survival, event: Death, unit: days}
    clinical: *staged
  LUSC:
    ids: tcga
    filter: {complete: true}
    samples: [resources/downloads/lung/survival, resources/downloads/clinical/lung]
    views:
      expression: {path: resources/downloads/lung/exp, transform: log1p}
      methylation: {path: resources/downloads/lung/methy}
      mirna: {path: resources/downloads/lung/mirna, transform: log1p, top_variance: 0}
    survival: {time: Survival, event: Death, unit: days}
    clinical: *staged
  SKCM:
    ids: tcga
    sample_types: ["01", "03", "06"]
    filter: {complete: true}
    samples: [resources/downloads/melanoma/survival, resources/downloads/clinical/melanoma]
    views:
      expression: {path: resources/downloads/melanoma/exp, transform: log1p}
      methylation: {path: resources/downloads/melanoma/methy}
      mirna: {path: resources/downloads/melanoma/mirna, transform: log1p, top_variance: 0}
    survival: {time: Survival, event: Death, unit: days}
    clinical: *staged
  OV:
    ids: tcga
    filter: {complete: true}
    samples: [resources/downloads/ovarian/survival, resources/downloads/clinical/ovarian]
    views:
      expression: {path: resources/downloads/ovarian/exp, transform: log1p}
      methylation: {path: resources/downloads/ovarian/methy}
      mirna: {path: resources/downloads/ovarian/mirna, transform: log1p, top_variance: 0}
    survival: {time: Survival, event: Death, unit: days}
    clinical: *demographic
  SARC:
    ids: tcga
    filter: {complete: true}
    samples: [resources/downloads/sarcoma/survival, resources/downloads/clinical/sarcoma]
    views:
      expression: {path: resources/downloads/sarcoma/exp, transform: log1p}
      methylation: {path: resources/downloads/sarcoma/methy}
      mirna: {path: resources/downloads/sarcoma/mirna, transform: log1p, top_variance: 0}
    survival: {time: Survival, event: Death, unit: days}
    clinical: *demographic
