"""Planted faults, and how soon they are caught."""
