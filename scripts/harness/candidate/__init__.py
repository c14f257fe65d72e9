"""--candidate FILE: builds the user's code so that the harness can load it."""
