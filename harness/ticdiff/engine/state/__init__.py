"""What changes in play: sectors, lines, things and players."""
