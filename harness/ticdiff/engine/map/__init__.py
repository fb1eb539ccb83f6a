"""What never changes in a level: the shapes of its lines, its BSP tree and its blockmap."""
