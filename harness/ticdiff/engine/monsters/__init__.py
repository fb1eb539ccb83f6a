"""What monsters notice and do."""
