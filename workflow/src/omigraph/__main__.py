"""`python -m omigraph`."""

from omigraph.command.main import main

main()
