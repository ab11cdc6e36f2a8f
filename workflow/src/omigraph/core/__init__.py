"""What every layer uses: errors, threads, random streams, settings and storage."""
