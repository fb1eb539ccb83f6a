"""What changes in play: sectors, lines, things, players and the things in each blockmap cell."""
