"""Continuous collision, after the write-up of Dunshire Doom, as a replacement for `Motion`."""
