"""Which lines of a `build:` with coverage the cases have run."""
