"""Rule sets: vanilla's, and the versions and repairs that override it."""
