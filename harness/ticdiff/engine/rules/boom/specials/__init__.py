"""Boom's lines and sectors. A floor and a ceiling each have a mover of their own."""
