"""Self-contained HTML pages: one per finding, and an index per run."""
