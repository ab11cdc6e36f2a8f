type: object
