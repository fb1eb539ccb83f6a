"""Line and sector specials: doors, lifts, floors, ceilings, lights and teleporters."""
