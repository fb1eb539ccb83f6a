"""MBF21, complevel 21."""
