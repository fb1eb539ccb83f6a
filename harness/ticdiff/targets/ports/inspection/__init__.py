"""Playing a case again in a `build:`, to learn who wrote a field and which calls were made."""
