"""Uses of expressions in the pairs of one language, and what speaks for each target word as their translation."""

from collections.abc import Sequence
from operator import attrgetter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from idiom_spark.execution.arrays import Array, Coded, distinct, expand, flatten, marked, rows_of, unpack
from idiom_spark.schemas.packed import SEPARATOR, lemmas_of, words_at
from idiom_spark.translations.grammar import Role
from idiom_spark.translations.headwords import Headword
from idiom_spark.translations.lexicon import Lexicon, extended
from idiom_spark.translations.tokens import Tokens, followed, last_of, next_of, numbered, preceded

NEIGHBOURS = 3  # words on either side
MIN_SURPRISE = 4.0  # in nats, for a word to recur more often than by chance


class Uses:
    """A use is a row of `pairs` with its `positions` and `size`. `expression` is the number of its headword."""

    def __init__(
        self, pairs: pa.RecordBatch, expression: Array, headwords: Sequence[Headword], lexicon: Lexicon
    ) -> None:
        self.expression, self.headwords, self.size = expression, headwords, len(pairs)
        self.tokens = tokens = Tokens(pairs, lexicon)
        self.source = source = Source(pairs, headwords[0])
        size, (pair, position, token) = len(tokens.role), tokens.links()
        word = source.offsets[pair] + position

        def linked(words: Array) -> Array:
            return marked(token[words[word]], size)

        # Aligners give the leftovers to an expression's prepositions and articles.
        is_minor = source.are("PD") & self.about("has_noun")[source.use]
        self.is_own, self.is_touched = linked(source.is_own & ~is_minor), linked(source.is_own)
        self.is_taken = linked(source.is_content & ~source.is_own) & ~self.is_own
        self.is_foreign = linked(~source.is_own & ~source.are("D")) & ~self.is_touched
        # Where the expression has no links, its neighbours' show the place of its translation.
        near = np.flatnonzero(source.is_own)[:, None] + np.arange(-NEIGHBOURS, NEIGHBOURS + 1)
        near = near.clip(0, len(source.use) - 1)
        near = near[source.use[near] == source.use[source.is_own][:, None]]
        self.is_neighbour = linked(marked(near, len(source.use)) & ~source.is_own & source.is_content)
        self.is_in_clause = linked(source.is_in_clause & source.is_content)
        self.is_in_other_clause = linked(~source.is_in_clause & source.is_content) & ~self.is_in_clause
        self.mirrors_preposition = linked(source.are("P") & ~source.is_own)
        self.mirrors_negation = linked(source.is_negator & source.is_in_clause)
        opening = np.flatnonzero(source.is_own)[np.searchsorted(source.use[source.is_own], np.arange(self.size))]
        self.is_governed = source.follow(source.are("PDNEA"))[opening]  # by use: no bare noun phrase
        # Whatever the links say, a token may be the usual translation of one of the sentence's words.
        token, word = self._usual_sources()
        self.literal_words = np.bincount(token[source.is_own[word]], minlength=size).astype(np.int8)
        self.is_literal = self.literal_words > 0
        self.is_literal_verb = marked(token[(source.is_own & source.are("V"))[word]], size)
        self.is_literal_noun = marked(token[(source.is_own & source.are("N"))[word]], size)
        self.is_explained = marked(token[~source.is_helper[word]], size) & ~self.is_literal
        self.recurs = self._recurring()

    def about(self, field: str) -> Array:
        """A field of each use's headword."""
        return np.array(list(map(attrgetter(field), self.headwords)))[self.expression]

    def by_token(self, field: str) -> Array:
        return np.repeat(self.about(field), np.diff(self.tokens.offsets))

    def have(self, flags: Array) -> Array:
        """How many of each use's tokens are flagged."""
        return np.bincount(self.tokens.sentence[flags], minlength=self.size)

    def _usual_sources(self) -> tuple[Array, Array]:
        """Each content token, beside each word of its source sentence that it usually translates."""
        tokens, source = self.tokens, self.source
        listed, offsets = flatten(pa.array([word.sources for word in tokens.words], pa.list_(pa.string())))
        codes = pc.index_in(listed, source.words.dictionary).fill_null(-1).to_numpy()
        offsets, codes = np.searchsorted(np.flatnonzero(codes >= 0), offsets), codes[codes >= 0]
        content = np.flatnonzero(tokens.is_content)
        token, code = expand(offsets[tokens.text.codes[content]], offsets[tokens.text.codes[content] + 1])
        sought = tokens.sentence[content[token]] << 32 | codes[code]
        words = np.flatnonzero(source.are("NEVAR"))
        present = source.use[words] << 32 | source.words.codes[words]
        order = np.argsort(present, kind="stable")
        present = np.append(present[order], np.iinfo(np.int64).max)
        at = np.searchsorted(present, sought)
        found = np.flatnonzero(present[at] == sought)
        return content[token[found]], words[order[at[found]]]

    def _recurring(self) -> Array:
        """The tokens whose word the expression's uses have more often than by chance, mostly unexplained."""
        tokens, at = self.tokens, np.flatnonzero(self.tokens.is_content)
        use, is_open = tokens.sentence[at], (self.is_own | ~self.is_explained)[at]
        words = numbered(tokens.key[at] + self.expression[use].astype(np.uint64))
        count = np.bincount(distinct(words.of << 32 | use) >> 32)[words.of]
        length = np.bincount(self.expression, np.diff(tokens.offsets))[self.expression[use]]
        expected = length * tokens.each("rate", np.float32)[at]
        is_surprising = (count > 1) & (count * (np.log(count / expected) - 1) >= MIN_SURPRISE)
        return marked(at[is_surprising & (2 * np.bincount(words.of, is_open)[words.of] >= count)], len(tokens.role))

    def are_articles(self) -> Array:
        """Wordings that differ only in these are one phrase. With a verb, `this` is as good as `the`."""
        is_determiner = self.tokens.are(Role.DETERMINER) & ~self.tokens.is_negator
        return self.tokens.are(Role.ARTICLE) | is_determiner & self.by_token("is_verbal")

    def modifiers(self) -> Array:
        """What a dictionary leaves out of a phrase: `play an [important] role`, `get on [Tom] 's nerves`."""
        tokens, ids, count = self.tokens, self.tokens.ids("cited"), self.tokens.lexicon.counts
        is_adverb = tokens.are(Role.OTHER) & ~tokens.is_negator & (self.is_foreign | preceded(tokens.are(Role.ARTICLE)))
        is_attribute = tokens.is_content & preceded(tokens.are(Role.ARTICLE))
        is_open = tokens.is_modifier | is_adverb | is_attribute & (not tokens.grammar.language.adjective_last)
        is_open &= followed(tokens.is_content) & (~self.is_own | self.is_explained) & ~self.is_literal
        found = is_open & (is_adverb | tokens.is_modifier & self.is_explained & ~self.recurs)
        at = np.flatnonzero(is_open & ~found & ~self.recurs)
        # The noun is less common with it than without.
        opener, noun = ids[last_of(~is_open)[at]], ids[next_of(~is_open)[at]]
        found[at] = count(extended(ids[at], noun)) < count(extended(opener, noun)) + tokens.is_modifier[at]
        is_owner = tokens.is_content & followed(tokens.among({tokens.grammar.language.possessive_ending}))
        is_owner &= self.by_token("is_verbal") & ~(self.is_own & self.is_literal)
        return found | is_owner | followed(is_owner) & tokens.are(Role.ARTICLE) | tokens.among("'\"")


class Source:
    """The words of the uses' source sentences, in one row."""

    def __init__(self, pairs: pa.RecordBatch, headword: Headword) -> None:
        strings, self.offsets = unpack(pairs["words"], SEPARATOR)
        self.words, self.use, self.grammar = Coded.of(strings), rows_of(self.offsets), headword.grammar
        self.lemmas = self.words.apply(lemmas_of).apply(pc.utf8_lower)
        use, position = words_at(pairs["positions"].to_numpy(), pairs["size"].to_numpy())
        self.is_own = marked(self.offsets[use] + position, len(strings))
        self.is_negator = self.lemmas.isin(self.grammar.negators)
        self.is_helper = self.words.isin(self.grammar.helpers)
        self.is_content = self.are("NEVAR") & ~self.is_helper
        clause = np.cumsum(~self.lemmas.matches(r"^[\pL\pN]")) + self.use
        self.is_in_clause = marked(clause[self.is_own], clause[-1] + 1)[clause]  # of a word of the expression

    def follow(self, flags: Array) -> Array:
        """The words that follow a flagged one."""
        return preceded(flags) & (preceded(self.use) == self.use) & (np.arange(len(flags)) > 0)

    def are(self, classes: str) -> Array:
        return self.words.matches(f"[{classes}]$")

    def have(self, flags: Array) -> Array:
        """How many of each use's words are flagged."""
        return np.bincount(self.use[flags], minlength=len(self.offsets) - 1)
