"""Putting things into a level, and putting them back."""
