"""From links to dictionary entries: the translations of whole expressions, and examples."""
