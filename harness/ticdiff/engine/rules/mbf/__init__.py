"""MBF, complevel 11, and the levels of PrBoom that follow it, as dsda-doom plays them."""
