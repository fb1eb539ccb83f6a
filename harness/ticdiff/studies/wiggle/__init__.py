"""The wall wiggle: the projection model against Chocolate Doom's frames, and its error."""
