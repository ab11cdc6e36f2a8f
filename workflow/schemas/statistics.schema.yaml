description: The tests of subtypes against survival and clinical variables, and risk groups.
type: object
additionalProperties: false
properties:
  permutations:
    description: >-
      The most permutations per test, and so the least p-value that can be shown. A test stops
      earlier once 200 permutations reach its statistic. Unset, it is 1,000,000 up to 1,000
      samples, 100,000 up to 10,000 samples, and 20,000 beyond.
    type: [integer, "null"]
    minimum: 100
    default: null
  markers:
    description: How many marker features to list per subtype and view.
    type: integer
    minimum: 1
    default: 50
  risk_permutations:
    description: How often the task `risk` repeats all of its fits on permuted survival.
    type: integer
    minimum: 19
    maximum: 9999
    default: 999
