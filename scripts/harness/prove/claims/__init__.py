"""What is proved: how each function is called, and what it must give."""
