"""Lower case for whole columns, by a language's own rules: that of Turkish `I` is `ı`."""

import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import Column
from pyspark.sql import functions as F

from idiom_spark.text.languages import Language


def lower_strings(strings: pa.Array, language: Language) -> pa.Array:
    """`Language.lower` for a kernel."""
    for capital, small in language.lowercase.items():
        strings = pc.replace_substring(strings, capital, small)
    return pc.utf8_lower(strings)


def folded_column(text: Column, language: Language) -> Column:
    """A string that a word's spellings share in Spark, whatever their case and ligatures."""
    text = F.lower(_replaced(text, language.lowercase))
    return _replaced(text, {"ß": "ss", **language.same_letters})


def _replaced(text: Column, letters: dict[str, str]) -> Column:
    for old, new in letters.items():
        text = F.replace(text, F.lit(old), F.lit(new))
    return text
