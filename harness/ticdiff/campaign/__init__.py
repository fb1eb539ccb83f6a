"""Campaigns: the fuzz loop, its workers, shrinking and stored findings."""
