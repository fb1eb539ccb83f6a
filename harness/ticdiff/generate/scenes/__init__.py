"""The kinds of generated map, each with a script for its players."""
