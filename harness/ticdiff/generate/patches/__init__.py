"""Generated DeHackEd patches."""
