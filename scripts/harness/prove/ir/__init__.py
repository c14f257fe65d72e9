"""Reads LLVM IR, and runs it on unknown data to give circuits."""
