"""Pages and exports from published tables. Nothing here needs Spark."""
