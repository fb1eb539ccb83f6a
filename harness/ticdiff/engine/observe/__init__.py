"""Reading a game from outside: traces, digests, labels and snapshots."""
