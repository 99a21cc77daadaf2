"""The words of a target language, as the search for translations looks them up."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

import pyarrow.compute as pc

from idiom_spark.execution.broadcasts import Lookup
from idiom_spark.translations.grammar import Role, load_grammar
from idiom_spark.translations.words import plain

_WORD = re.compile(r"(\w+)")
Row = Mapping[str, Any]
VERB = 0.4  # the verbness from which a word counts as a verb


@dataclass(slots=True)
class Word:
    """The fields are those of TARGET_WORDS, and what follows from them."""

    form: str
    lemma: str
    spelling: str
    role: Role
    key: str  # what all inflections share
    verb: str = ""
    verbness: float = 0.0
    word_class: str = ""
    rate: float = 1e-6
    sources: frozenset[str] = frozenset()
    is_participle: bool = False
    is_negator: bool = False
    is_content: bool = field(init=False)
    is_punctuation: bool = field(init=False)

    def __post_init__(self) -> None:
        self.is_content, self.is_punctuation = self.role is Role.CONTENT, self.role is Role.PUNCTUATION


class Lexicon(dict[str, Word]):
    """Each token's word, in whatever case it is written."""

    def __init__(self, language: str, rows: Iterable[Row]) -> None:
        """The rows are those of TARGET_WORDS."""
        self.grammar = load_grammar(language)
        self._rows = {row["form"]: row for row in rows}
        self.verbs = {row["verb"] for row in self._rows.values() if row["verbness"] >= VERB}
        self.partners: dict[str, dict[str, float]] = {
            self[form].key: dict(zip(row["partners"], row["shares"], strict=True))
            for form, row in self._rows.items()
            if row.get("partners")
        }

    def bond(self, key: str, partner: str) -> float:
        """The share of a word's uses that have this partner; 0 if that may be chance."""
        return self.partners[key].get(partner, 0.0) if key in self.partners else 0.0

    def __missing__(self, token: str) -> Word:
        form, grammar = plain(self.grammar.language.lower(token)), self.grammar
        row = self._rows.get(form, {})
        lemma, verb, word_class = row.get("lemma", form), row.get("verb", ""), row.get("word_class", "")
        role, verbness = grammar.role(form, word_class), row.get("verbness", 0.0)
        if role is Role.CONTENT and verbness >= VERB and grammar.roles.get(verb) is Role.OTHER:  # a modal's rarer form
            role = Role.OTHER
        if role is Role.COPULA:  # Spanish has two
            verb, verbness = verb if verb in grammar.language.copulas else grammar.copula, 1.0
        elif role is Role.AUXILIARY:
            verb, verbness = verb if verb in grammar.roles else lemma, 1.0
        elif role is not Role.CONTENT:
            lemma, verb, verbness = form, "", 0.0
        self[token] = Word(
            form,
            lemma,
            spelling=row.get("spelling", form),
            role=role,
            key=verb if verbness >= VERB or verb == lemma else lemma,
            verb=verb,
            verbness=verbness,
            word_class=word_class,
            rate=row.get("rate", 1e-6),
            sources=frozenset(row.get("sources", ())),
            is_participle=bool(verb and form != verb and grammar.participle.search(form)),
            is_negator=form in grammar.negators if grammar.negators else word_class == "negator",
        )
        return self[token]

    def with_capitals(self, text: str, phrase: str) -> str:
        """A sentence that was lowercased for the aligner, with the capitals that are certain. `phrase` has its own."""
        if not text.islower():
            return text
        pieces = _WORD.split(text)
        pieces[1::2] = [self[word].spelling for word in pieces[1::2]]
        pieces[1] = pieces[1][0].upper() + pieces[1][1:]
        spelled, start = "".join(pieces), text.find(phrase.lower())
        if start >= 0 and not phrase.islower():
            spelled = spelled[:start] + phrase + spelled[start + len(phrase) :]
        return spelled if spelled.lower() == text else text

    def bare(self, preposition: str) -> str:
        """Without the article that it contracted with."""
        return self.grammar.bare.get(preposition, preposition)

    def with_particle(self, word: Word, particle: str) -> Word:
        """The verb that a separated particle makes of this one."""
        joined, verbness = particle + word.verb, max(word.verbness, 2 * VERB)
        return replace(
            word, verb=joined, key=joined, role=Role.CONTENT, verbness=verbness, sources=self[joined].sources
        )


@lru_cache(8)
def lexicon_of(target_words: Lookup, language: str) -> Lexicon:
    """A worker keeps it from task to task."""
    return Lexicon(language, target_words.table.filter(pc.field("language") == language).to_pylist())
