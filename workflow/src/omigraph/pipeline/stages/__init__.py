"""What the jobs run: each function loads its files, calls the library, and returns the results."""
