"""What sets groups of samples apart: markers, pathways, alterations, variants and regions."""
