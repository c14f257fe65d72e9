"""Turns C and C++ into LLVM IR that means what the user's own compiler makes of the source."""
