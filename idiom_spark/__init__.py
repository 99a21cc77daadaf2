"""Find idioms in parallel corpora with Spark."""

__version__ = "0.2.0"
