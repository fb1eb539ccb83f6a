"""Collision, sliding, momentum, rays and sight."""
