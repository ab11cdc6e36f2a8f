"""What the results say, in plain sentences with their caveats."""
