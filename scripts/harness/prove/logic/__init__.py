"""Boolean circuits, arithmetic built from them, and the search for inputs that set a bit."""
