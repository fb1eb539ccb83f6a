"""Maps: drawing their rooms, specials and things, and writing them to a WAD."""
