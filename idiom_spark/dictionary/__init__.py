"""Printed dictionaries: expand, tag and classify their entries, and find them in text."""
