"""`flipdrop prove`: shows that code, read from its C or C++ source, is right for every input."""
