"""Bytes to values and back: WADs, maps, demos, DeHackEd patches and traces."""
