"""What never changes in a level. Games and snapshots share it."""
