"""`flipdrop stress`: finds the smallest input on which a contest solution fails."""
