"""Import from `text.lemmas`."""

from idiom_spark.text.lemmas import lemma_of_form

__all__ = ["lemma_of_form"]
