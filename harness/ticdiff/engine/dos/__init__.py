"""The emulation of DOS Doom's memory. The rest of the engine reaches it as `world.memory`."""
