description: >-
  Where files under resources/downloads/ come from. `resources/downloads/aml/exp` is the member
  `exp` of the archive `aml.zip`. An archive that is already in that folder is used as it is.
type: object
additionalProperties: false
properties:
  base_url:
    description: The address of the folder that holds the archives.
    type: string
    default: http://acgt.cs.tau.ac.il/multi_omic_benchmark/data
  attempts:
    description: How often to try each download.
    type: integer
    minimum: 1
    default: 4
  sha256:
    description: The SHA-256 that an archive must have, by its name less `.zip`.
    type: object
    additionalProperties: {type: string}
    default: {}
