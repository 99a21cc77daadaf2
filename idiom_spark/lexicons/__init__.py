"""Expressions from titles and translated lists, and the lexicon that merges the results of all jobs."""
