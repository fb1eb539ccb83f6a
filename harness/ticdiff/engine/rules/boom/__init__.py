"""Boom 2.02, complevel 9, as dsda-doom plays it."""
