"""Find idioms in parallel corpora with Spark."""

__version__ = "0.1.0"
