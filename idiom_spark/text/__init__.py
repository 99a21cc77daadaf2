"""Tokens, lemmas, the key of an expression, and all that is known about languages."""
