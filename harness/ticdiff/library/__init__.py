"""Doom as a library: the public face of the engine."""
