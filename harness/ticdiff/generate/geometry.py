"""A place in whole map units."""

Point = tuple[int, int]
