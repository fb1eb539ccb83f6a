"""Changing a stretch of a demo until a goal is met."""
