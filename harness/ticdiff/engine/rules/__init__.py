"""Rule sets: vanilla's, the versions and repairs that override it, and the table of actions."""
