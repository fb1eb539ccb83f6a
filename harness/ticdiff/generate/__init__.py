"""Generated maps, demos and cases."""
