"""Detectors that listen to the engine. They run on every fuzz case, so they are compiled too."""
