"""flipdrop regress: the work tree against a revision, in one command."""
