"""Where a wall's top and bottom edges land on the screen, in vanilla and in two variants."""
