"""Things that play a case and return a trace."""
