$schema: https://json-schema.org/draft/2020-12/schema
description: The omigraph config.
type: object
additionalProperties: false
properties:
  seed:
    description: Seeds every random choice. Results do not depend on cores or chunks.
    type: integer
    minimum: 0
    default: 0
  threads:
    description: Threads for each job on a large dataset. A dataset under 20 MB gets one per job.
    type: integer
    minimum: 1
    default: 4
  memory_factor:
    description: Multiplies every job's estimated memory, on a cluster.
    type: number
    exclusiveMinimum: 0
    default: 1
  time_factor:
    description: Multiplies every job's estimated run time, on a cluster.
    type: number
    exclusiveMinimum: 0
    default: 1
  datasets:
    description: The cohorts to analyse, by name. They replace the demo's.
    type: object
    minProperties: 1
    additionalProperties: {$ref: dataset.schema.yaml}
  subtype: {$ref: subtype.schema.yaml, default: {}}
  classify: {$ref: classify.schema.yaml, default: {}}
  statistics: {$ref: statistics.schema.yaml, default: {}}
  paper: {$ref: paper.schema.yaml, default: {}}
  downloads: {$ref: downloads.schema.yaml, default: {}}
