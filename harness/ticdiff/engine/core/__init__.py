"""Arithmetic, random numbers, the tables of states and things, and the game's log."""
