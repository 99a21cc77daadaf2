"""Files, cached tables and releases."""
