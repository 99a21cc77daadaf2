"""What is measured about each expression, and the ranking."""
