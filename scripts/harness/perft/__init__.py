"""`flipdrop perft`, on a game of the user's."""
