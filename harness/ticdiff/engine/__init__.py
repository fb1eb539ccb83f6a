"""Vanilla Doom's game logic, bit for bit. docs/engine.md is the map of these modules."""
