"""Demos: what each player presses, and the header."""
