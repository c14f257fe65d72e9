"""`flipdrop bench`, when it is given a candidate."""
