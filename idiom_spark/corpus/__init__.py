"""Files to tables: parses, alignments and their join."""
