# The GSSL paper's Figs. 4-7, S2 and S3 on the MCIC cohort, for those who have been given access.
# Change the paths and column names to yours, then:
#
#   snakemake check --cores all --configfile config/mcic.yaml
#   snakemake paper_gssl --cores all --configfile config/mcic.yaml
#
# Without conda, install the readers first: pip install -e ".[workflow,genotypes,images]"
# This file has been run on simulated subjects only, since the cohort is access-controlled.
paper:
  gssl: {dataset: mcic}
datasets:
  mcic:
    description: Patients with schizophrenia and controls of the MCIC consortium.
    # A row per subject. The first column holds the ids that the three views use.
    samples: data/mcic/subjects.tsv
    label: diagnosis
    clinical: [age, sex]
    tasks: [classify]
    filter: {complete: true}
    # Keep these three names.
    views:
      snp: {path: data/mcic/genotypes.bed}
      methylation: {path: data/mcic/methylation.tsv}
      fmri:
        # One contrast map of the auditory oddball task per subject, in MNI space.
        path: data/mcic/contrasts/{sample}.nii.gz
        # The 116-region AAL atlas, which Debian's mricron-data package holds. Any grid will do.
        atlas: data/mcic/aal.nii.gz
        atlas_labels: data/mcic/aal.nii.txt
