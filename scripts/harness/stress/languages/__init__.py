"""One module a language: how its solutions are recognised and built."""
