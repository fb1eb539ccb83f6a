"""Models beside the engine: keyboard input, wall projection and swept collision."""
