"""The known ways in which a port departs from the authority, and how each is recognised."""
