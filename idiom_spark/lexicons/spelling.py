"""Import from `text.keys`."""

from idiom_spark.text.keys import expression_key as entry_key
from idiom_spark.text.keys import phrase_key as spelt

__all__ = ["entry_key", "spelt"]
