"""Lemmas for the words that the parser gave none, or one that is of no use."""

import numpy as np
import pyarrow.compute as pc

from idiom_spark.errors import InputError
from idiom_spark.execution.arrays import Array, Coded
from idiom_spark.text.casing import lower_strings
from idiom_spark.text.languages import Language
from idiom_spark.text.languages.schemes import NAME, NOUN, OTHER, VERB
from idiom_spark.text.lemmas import has_dictionary, lemma_in_class

_PLACEHOLDERS = {"", "_", "--", "<unknown>", "unknown>", "@card@", "@ord@", "-PRON-"}


def complete_lemmas(lemma: Coded, form: Coded, word_class: Array, language: Language, file: str) -> Coded:
    # TreeTagger offers alternatives, as in `fallen|gefallen`.
    lemma = lemma.map(lambda text: text.partition("|")[0] or text, only=r"\|")
    # spaCy adds those of a verb's enclitics, as in `dar él` for `darle`.
    spaced = np.flatnonzero((word_class == VERB) & lemma.matches(r"\S \S") & ~form.matches(" "))
    lemma = lemma.replaced(spaced, lemma[spaced].map(lambda text: text.split()[0]))
    if listed := language.function_lemmas:
        plain = form.apply(lambda forms: pc.replace_substring(lower_strings(forms, language), "’", "'"))
        minor = np.flatnonzero(plain.isin(listed) & (word_class != NOUN) & (word_class != VERB))
        lemma = lemma.replaced(minor, plain[minor].map(listed.__getitem__))
    missing = lemma.isin(_PLACEHOLDERS)
    lemma = lemma.replaced(np.flatnonzero(missing), form[missing])
    wanted = np.flatnonzero(missing & (word_class != OTHER) & (word_class != NAME))
    if not len(wanted) or not language.inflects:
        return lemma
    if not has_dictionary(language.code):
        if 2 * len(wanted) > len(missing):
            raise InputError(
                f"{file} has no lemmas, and simplemma has no dictionary for `{language.code}`. Fill column 3 first."
            )
        return lemma
    is_noun = Coded.listing(["", "noun"])[(word_class[wanted] == NOUN).astype(int)]
    return lemma.replaced(
        wanted, form[wanted].combine(is_noun, lambda text, noun: lemma_in_class(text, bool(noun), language.code))
    )
