"""Vanilla Doom's game logic, bit for bit. docs/engine.md explains its folders."""
