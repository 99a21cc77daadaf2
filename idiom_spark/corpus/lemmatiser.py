"""The lemma of a word that has no tag and no context: one of plain text, or of a list."""

import re

import simplemma

from idiom_spark.text.languages import load_language

# The dictionary holds Arabic words unvocalised.
_ARABIC_MARKS = re.compile("[\u064b-\u0652\u0670\u0640]")


def lemma_of_form(form: str, code: str) -> str:
    """The form itself if simplemma lacks the word or the language. For Arabic, it also takes off clitics."""
    bare = _ARABIC_MARKS.sub("", form)
    try:
        return simplemma.lemmatize(bare, lang=load_language(code).code)
    except ValueError:
        return form
