"""Weapons, shots, explosions and damage."""
