"""Where stages meet storage."""
