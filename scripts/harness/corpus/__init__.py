"""The upkeep of a corpus."""
