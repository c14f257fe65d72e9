"""Runs a proof's code for real: its start-up, its counterexamples, and an input for each branch."""
