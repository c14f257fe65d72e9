"""`flipdrop check`, when it is given a candidate."""
