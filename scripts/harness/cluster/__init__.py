"""Splits a command into shards for Slurm or GNU parallel, and joins their results."""
