"""All that could translate a use: a row of the target's words and, for a verbal expression, a verb somewhere near."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np

from idiom_spark.execution.arrays import Array, Groups, expand, marked, mixed
from idiom_spark.translations.grammar import Role
from idiom_spark.translations.lexicon import NGRAM_BASE
from idiom_spark.translations.tokens import HELPERS, followed, last_of, next_of, numbered, preceded
from idiom_spark.translations.uses import Uses

MAX_TOKENS = 8
MAX_EXTRA_WORDS = 2  # content words beyond the headword's
# How far a verb may be from the rest: without a link to that, with one, and where it may close its clause.
REACH, LINKED_REACH, CLAUSE_REACH = 4, 10, 25


@dataclass(frozen=True)
class Spans:
    """The tokens from `start` up to `stop` that are `kept`, and the `verb` or -1. A verb may also stand alone."""

    uses: Uses
    kept: Array  # by token
    verb: Array
    start: Array
    stop: Array

    def __getitem__(self, index: Array) -> "Spans":
        return replace(self, verb=self.verb[index], start=self.start[index], stop=self.stop[index])

    @cached_property
    def use(self) -> Array:
        return self.uses.tokens.sentence[self.start]

    @cached_property
    def first(self) -> Array:
        return np.where(self.verb >= 0, np.minimum(self.verb, self.start), self.start)

    @cached_property
    def last(self) -> Array:
        return np.maximum(self.verb, self.stop - 1)

    @cached_property
    def is_verbal(self) -> Array:
        return self.verb >= 0

    @cached_property
    def has_row(self) -> Array:
        return self.stop > self.start

    @cached_property
    def has_noun(self) -> Array:
        return self.inside(self.uses.tokens.is_noun) > 0

    @cached_property
    def clause(self) -> tuple[Array, Array]:
        """Where it starts, and where it stops."""
        is_mark = self.uses.tokens.are(Role.PUNCTUATION)
        return last_of(is_mark)[self.first] + 1, next_of(is_mark)[self.last]

    @cached_property
    def before(self) -> Array:
        """The kept token before the row."""
        return preceded(last_of(self.kept))[self.start]

    @cached_property
    def about(self) -> Callable[[str], Array]:
        """A field of each span's headword."""
        uses, use = self.uses, self.use
        return cache(lambda field: uses.about(field)[use])

    def between(self, flags: Array, start: Array, stop: Array) -> Array:
        """How many tokens are flagged in these ranges."""
        sums = np.zeros(len(flags) + 1, np.int16)  # its differences are right though it overflows
        np.cumsum(flags, dtype=np.int16, out=sums[1:])
        return sums[stop] - sums[start]

    def inside(self, flags: Array) -> Array:
        """How many of the row's tokens are flagged."""
        return self.between(flags & self.kept, self.start, self.stop)

    def having(self, flags: Array) -> Array:
        """The same with the verb."""
        return self.inside(flags) + (flags[self.verb] & (self.verb >= 0))

    def in_gap(self, flags: Array) -> Array:
        """How many are flagged between the verb and the row."""
        return self.between(flags & self.kept, self.first, self.last + 1) - self.having(flags)

    def tokens(self) -> tuple[Array, Array]:
        """Every token, beside its span."""
        span, token = expand(self.start, self.stop)
        verbal, is_kept = np.flatnonzero(self.verb >= 0), self.kept[token]
        return np.append(span[is_kept], verbal), np.append(token[is_kept], self.verb[verbal])

    def ngrams(self, ids: Array) -> Array:
        """The rows' ids as `extended` makes them, from those of their tokens."""
        inverse = np.uint64(pow(int(NGRAM_BASE), -1, 2**64))
        rising, falling = (np.cumprod(np.where(self.kept, base, np.uint64(1))) for base in (NGRAM_BASE, inverse))
        sums = np.append(np.uint64(0), np.cumsum(ids * falling * self.kept))
        return (sums[self.stop] - sums[self.start]) * rising[self.stop - 1]

    def groups(self) -> tuple[Groups, Groups]:
        """An expression's spans that read the same, and those that differ only in inflection and articles."""
        tokens, uses, end = self.uses.tokens, self.uses, self.stop - 1
        is_article = uses.are_articles()
        forms = np.where(folded(uses), tokens.ids("cited"), tokens.ids("form"))
        is_open = ~tokens.is_content[end] & self.has_row  # `du` is cited as `de`
        wording = self.ngrams(forms) + (tokens.key[end] - forms[end]) * is_open
        sums = np.append(np.uint64(0), np.cumsum(tokens.key * (self.kept & ~is_article)))
        words = sums[self.stop] - sums[self.start] + tokens.key[end] * (is_open & is_article[end])
        verb = mixed(uses.expression[self.use], tokens.ids("verb")[self.verb]).view(np.uint64)
        return numbered(wording + verb), numbered(words + verb)


def folded(uses: Uses) -> Array:
    """The tokens that are cited in another form, as `my` is in `do one's best` but not in `my word`."""
    tokens = uses.tokens
    has_possessive = uses.by_token("cites_possessive") & tokens.among(tokens.grammar.possessives)
    return uses.by_token("is_verbal") | has_possessive


def find_spans(uses: Uses) -> Spans:
    """Each has an anchor: a word that is linked to the expression, recurs with it, or is all that is left over."""
    tokens, is_anchor, verbs = uses.tokens, _are_anchors(uses), np.flatnonzero(_are_verbs(uses))
    rows = _rows(uses, is_anchor, marked(verbs[is_anchor[verbs]], len(is_anchor)))
    is_verbal, alone = rows.about("is_verbal"), verbs[(is_anchor & tokens.is_content)[verbs]]
    found, rests = [rows[~is_verbal], Spans(uses, rows.kept, alone, alone + 1, alone + 1)], rows[is_verbal]
    is_anchored, verb_last = rests.inside(is_anchor) > 0, tokens.grammar.language.verb_last
    earlier, later = np.searchsorted(verbs, rests.start) - 1, np.searchsorted(verbs, rests.stop)
    for number in (earlier, earlier - 1, later, later + 1)[: 4 if verb_last else 2]:
        verb = np.append(verbs, [-1, -1])[number]
        reach = np.where(is_anchored, CLAUSE_REACH if verb_last else LINKED_REACH, REACH * is_anchor[verb])
        is_near = (np.maximum(rests.start - verb, verb - rests.stop + 1) <= reach) & (verb >= 0)
        found.append(replace(rests, verb=verb)[is_near & (tokens.clause[verb] == tokens.clause[rests.start])])
    columns = (np.concatenate([getattr(each, name) for each in found]) for name in ("verb", "start", "stop"))
    spans = Spans(uses, rows.kept, *columns)
    return spans[np.argsort(spans.start, kind="stable")]


def _are_anchors(uses: Uses) -> Array:
    tokens = uses.tokens
    is_lost = (uses.have(uses.is_own & tokens.is_content & ~uses.is_explained) == 0)[tokens.sentence]
    may_be_small = (is_lost | ~uses.by_token("has_noun")) & ~tokens.are(Role.ARTICLE)
    is_likely = uses.recurs | uses.is_literal | is_lost & ~uses.is_taken
    return np.where(tokens.is_content, uses.is_own | is_likely & ~uses.is_explained, uses.is_own & may_be_small)


def _are_verbs(uses: Uses) -> Array:
    """Light verbs and copulas often go unlinked, or are linked to some other verb of the sentence."""
    tokens = uses.tokens
    is_free = uses.is_own | ~uses.is_explained | uses.recurs | tokens.is_light
    # A form of `have` that only inflects another verb is none.
    if tokens.grammar.language.verb_last:
        helps = tokens.in_clause_with(tokens.is_content & tokens.each("is_participle") & ~followed(tokens.is_noun))
    else:
        is_between = tokens.are(Role.OTHER | Role.PRONOUN) | tokens.is_modifier & ~tokens.is_verb
        helps = (tokens.is_verb | tokens.each("is_participle") | tokens.are(HELPERS))[followed(next_of(~is_between))]
        is_mark = tokens.are(Role.PUNCTUATION)
        helps |= preceded(is_mark) & tokens.among("?")[next_of(is_mark)]  # it opens a question
    is_verb = tokens.is_verb & is_free | tokens.is_copula | tokens.are(Role.AUXILIARY) & ~helps
    return is_verb & uses.by_token("is_verbal")


def _rows(uses: Uses, is_anchor: Array, is_leading: Array) -> Spans:
    """Those that have an anchor, or stand near a verb that `is_leading`. They have no verb yet."""
    tokens, kept, is_verbal = uses.tokens, ~uses.modifiers(), uses.by_token("is_verbal")
    is_barrier = tokens.is_content & uses.is_explained & ~uses.is_own & ~uses.recurs & kept
    is_barrier |= tokens.are(Role.PUNCTUATION) | tokens.among("-") | marked(tokens.particle, len(kept))
    is_barrier |= (is_verbal | uses.by_token("is_nominal")) & tokens.are(HELPERS | Role.PRONOUN) & ~uses.is_own
    is_barrier |= is_verbal & tokens.is_negator & tokens.among(tokens.grammar.language.negations)
    is_barrier |= tokens.particle >= 0
    can_start, can_end = _edges(uses, kept)

    place, verbs = np.arange(len(kept)), [preceded(last_of(is_leading))]
    verbs += [followed(next_of(is_leading))] if tokens.grammar.language.verb_last else []
    is_led = np.any(
        [(abs(at - place) <= REACH) & is_leading[at] & (tokens.clause[at] == tokens.clause) for at in verbs], axis=0
    )
    start = np.flatnonzero(can_start & ~is_barrier)
    first_end = np.where(is_led[start], start, next_of(is_anchor & kept)[start])
    row, end = expand(first_end, np.minimum(next_of(is_barrier)[start], start + MAX_TOKENS))
    rows = Spans(uses, kept, np.full(len(row), -1), start[row], end + 1)[can_end[end]]
    content, end = rows.inside(tokens.is_content), rows.stop - 1
    says_little = (content == 0) & (rows.inside(~tokens.is_particle & ~tokens.are(Role.PRONOUN)) > 0)
    governs = (rows.start < end) & tokens.are(Role.PREPOSITION)[end] & tokens.is_object[end + 1]
    return rows[(content <= rows.about("size") + MAX_EXTRA_WORDS) & ~(is_verbal[end] & (says_little | governs))]


def _edges(uses: Uses, kept: Array) -> tuple[Array, Array]:
    """The tokens that a row can start with, and those that it can end in."""
    tokens, grammar = uses.tokens, uses.tokens.grammar
    is_verbal, is_nominal = uses.by_token("is_verbal"), uses.by_token("is_nominal")
    is_other = ~is_verbal & ~is_nominal
    is_described = (tokens.is_modifier & ~tokens.is_verb | tokens.are(Role.OTHER)) & followed(tokens.is_content)
    opener = preceded(last_of(kept & ~is_described))
    # A verb's row takes in all of a noun phrase.
    is_apart = (tokens.are(Role.ARTICLE) & ~tokens.among(grammar.persons))[opener]
    is_apart |= tokens.are(Role.PREPOSITION)[opener] & (tokens.is_noun | tokens.are(Role.ARTICLE))
    is_apart |= tokens.are(Role.CONJUNCTION | HELPERS) | tokens.among(grammar.reflexives)
    is_genitive = tokens.each(lambda word: word.key == grammar.genitive)
    is_apart |= is_genitive & preceded(tokens.is_noun)
    # French `de` stands for the article after a negation or a quantifier: `ne pas avoir de sens`.
    is_quantified = preceded(tokens.is_negator | tokens.are(Role.DETERMINER | Role.OTHER)) & followed(tokens.is_noun)
    is_apart |= is_genitive & is_quantified & ~tokens.are(Role.ARTICLE) & grammar.has_clitics
    # An inflected noun phrase may be an adverbial, as `letzten Endes` is.
    may_be_adverbial = uses.by_token("is_inflected") & tokens.each("is_preposition") & ~uses.is_foreign
    can_start = is_other | np.where(is_verbal, ~is_apart | tokens.is_particle, tokens.is_content | may_be_adverbial)

    is_joint = tokens.each("is_preposition") | tokens.are(Role.CONJUNCTION)
    is_small = ~is_joint & ~tokens.are(Role.ARTICLE) & ~tokens.among(grammar.verb_cues - grammar.persons)
    can_end = tokens.is_content | tokens.are(Role.PARTICLE) | is_verbal & tokens.is_particle
    can_end |= is_small & uses.is_touched | is_joint & uses.by_token("is_open")
    can_end |= (is_small | is_joint) & is_other & ~uses.is_foreign
    return can_start & kept, can_end & kept
