"""Import from `text.lookup`."""

from idiom_spark.text.lookup import Index

__all__ = ["Index"]
