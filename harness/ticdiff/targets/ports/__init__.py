"""Real ports as targets: unmodified binaries, a preloaded probe, and two runners."""
