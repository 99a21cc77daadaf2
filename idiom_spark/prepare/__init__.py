"""Raw text to parses and word links."""
