"""Rankings against labels."""
