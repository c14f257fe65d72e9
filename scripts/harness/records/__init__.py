"""Stored results, read back with every field checked."""
