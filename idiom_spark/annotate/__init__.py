"""Marking the idioms in a new text. Nothing here starts Spark.

>>> annotate("Das Fest fiel ins Wasser.", ["ins Wasser fallen"], "de")
>>> annotator = Annotator.of("out")  # a release's idioms, for many texts
>>> annotator("Das liegt mir am Herzen.")
"""

from idiom_spark.annotate.annotator import Annotator, annotate

__all__ = ["Annotator", "annotate"]
