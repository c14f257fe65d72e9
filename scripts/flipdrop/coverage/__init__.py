"""What the corpus reaches in the engine."""
