"""Differential testing for Doom engines, and a bit-exact Doom in Python."""
