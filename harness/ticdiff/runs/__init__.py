"""Whole runs: their statistics, their splits, and solving for better inputs."""
