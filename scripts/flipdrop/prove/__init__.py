"""`make prove`: z3 shows that kernels, read from their C source, keep the rule."""
