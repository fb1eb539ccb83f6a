"""The ways in which ports are known to differ from the authority, and how each is recognised."""
