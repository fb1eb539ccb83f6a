"""What a player does, and picks up."""
