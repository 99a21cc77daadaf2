"""What speaks for a span as a translation that a dictionary could print, and what against. See `weights.toml`."""

from collections.abc import Iterator, Mapping

import numpy as np

from idiom_spark.execution.arrays import Array, Groups, distinct, marked, mixed
from idiom_spark.translations.grammar import Role
from idiom_spark.translations.lexicon import NOUN_ID, extended
from idiom_spark.translations.spans import REACH, Spans
from idiom_spark.translations.tokens import HELPERS, NOUN_OPENERS, last_of, next_of, numbered, preceded
from idiom_spark.translations.voice import are_passive, may_be_passive

Cues = Iterator[tuple[str, Array]]
NEAR, SHORT = 3, 15  # tokens
MANY = 20  # uses, beyond which more prove nothing
MOSTLY = 0.7
SMALL_TEXT_RATE = 3e-4  # in a small text any word has a high rate, which does not make it a common one
# A span with any of these cues is only a piece of what its use has.
PIECES = (
    *("linked_left_near", "literal_left", "recurring_left", "particle_left", "object_follows", "passive_lost"),
    *("before_noun", "after_determiner", "after_preposition", "only_the_verb", "linked_left_far"),
)


def of_spans(spans: Spans) -> dict[str, Array]:
    return {name: values for cues in (_links, _kind, _edges, _verb, _language) for name, values in cues(spans)}


def _links(spans: Spans) -> Cues:
    """Whether the span has the words that belong to the expression, and no others."""
    uses, tokens, is_content = spans.uses, spans.uses.tokens, spans.uses.tokens.is_content
    is_function = ~tokens.are(Role.CONTENT | Role.ARTICLE | Role.PUNCTUATION | HELPERS)
    is_main = is_content | tokens.are(Role.OTHER | Role.PARTICLE) & ~uses.by_token("has_noun")
    is_sure, is_other = uses.is_own & is_main & ~uses.is_explained, is_content & ~uses.is_own & ~uses.is_literal
    own = spans.having(is_sure)
    yield "linked", own > 0
    yield "nothing_linked", spans.having(uses.is_own) == 0
    yield "literal", spans.having(uses.is_literal) > 0
    # As `fill` for `Stellen besetzen`, it is the usual translation of one word, and leaves out the other.
    is_half = (spans.having(is_content) == 1) & (spans.about("size") > 1) & (spans.having(uses.literal_words == 1) > 0)
    yield "only_the_verb", is_half & (spans.having(uses.is_literal_verb) > 0)
    yield "only_one_word", is_half & (spans.having(uses.is_literal_verb) == 0) & ~spans.is_verbal
    yield "unlinked", spans.inside(is_other & ~uses.is_taken & ~uses.recurs)
    yield "taken", spans.inside(is_other & uses.is_taken & ~uses.recurs)
    yield "only_recurring", spans.inside(is_other & uses.recurs & ~tokens.is_verb)
    yield "explained", spans.inside(is_content & uses.is_explained)
    yield "linked_function", spans.inside(is_function & uses.is_touched)
    yield "foreign_function", spans.inside(is_function & uses.is_foreign)
    start, stop = np.maximum(spans.first - NEAR, spans.clause[0]), np.minimum(spans.last + 1 + NEAR, spans.clause[1])

    def left_out(flags: Array) -> Array:
        return np.minimum(spans.between(flags & spans.kept, start, stop) - spans.having(flags), 2)

    yield "linked_left_near", (near := left_out(is_sure))
    yield "linked_left_far", uses.have(is_sure)[spans.use] - own > near
    # No other word of the sentence accounts for these.
    is_leftover = is_content & ~uses.is_explained & (uses.is_own | ~uses.is_taken)
    is_all = uses.have(is_leftover & spans.kept)[spans.use] == spans.having(is_leftover)
    yield "all_leftovers", is_all & (own > 0)
    yield (
        "only_leftover",
        is_all & (own == 0) & (spans.having(is_leftover) > 0) & (np.diff(tokens.offsets) <= SHORT)[spans.use],
    )
    yield "neighbour", spans.between(uses.is_neighbour, start, stop) > 0
    here, there = (spans.between(each, start, stop) for each in (uses.is_in_clause, uses.is_in_other_clause))
    yield "other_clause", there / (here + there + 1)
    yield "foreign_content", spans.having(is_content & uses.is_foreign)
    yield "literal_left", left_out(uses.is_literal)
    yield "recurring_left", left_out(uses.recurs & ~uses.is_taken)
    yield "function_left", left_out(is_function & uses.is_touched)
    yield "article_left", (tokens.are(NOUN_OPENERS) & uses.is_own)[spans.before] & spans.has_row
    yield "modified", spans.between(~spans.kept, spans.start, spans.stop) > 0


def _kind(spans: Spans) -> Cues:
    """Whether the span is a phrase of the headword's kind."""
    tokens, start, end, about = spans.uses.tokens, spans.start, spans.stop - 1, spans.about
    is_verbal, is_nominal, has_noun = spans.is_verbal, about("is_nominal"), spans.has_noun
    is_other, content = ~is_verbal & ~is_nominal, spans.having(tokens.is_content)
    is_opened = tokens.each("is_preposition")[start] | tokens.are(Role.PARTICLE)[start] & has_noun  # `off duty`
    is_participle = tokens.is_verb & tokens.each("is_participle")
    is_finite = tokens.is_verb & ~is_participle | tokens.are(HELPERS)
    has_verb, is_verbless = spans.inside(is_finite) > 0, is_verbal | ~about("has_verb")
    yield "shorter", np.maximum(about("size") - content, 0) * is_nominal
    yield "shorter_other", (about("size") > content) & is_other & has_noun
    yield "longer", np.maximum(content - np.maximum(about("size"), 1), 0)
    yield "noun_for_other", is_other & has_noun & ~is_opened & is_verbless & (content == 1)
    yield "adverb", is_other & (start == end) & tokens.of_class("adverb")[start]
    yield "no_noun", is_nominal & ~has_noun
    is_inflected = tokens.each(lambda word: word.form != word.lemma) & tokens.is_content & ~is_participle
    yield "inflected", spans.has_row & is_inflected[end] & ~about("is_inflected") & ~is_other
    yield "stray_verb", has_verb & is_verbless
    yield "stray_participle", is_other & is_verbless & (spans.inside(is_participle) > 0)
    yield "no_verb", ~is_verbless & ~has_verb
    yield "no_subject", is_other & is_finite[start]
    yield "conjunction", (spans.inside(tokens.are(Role.CONJUNCTION)) > 0) & ~about("has_conjunction")
    yield "pronoun", (spans.inside(tokens.are(Role.PRONOUN)) > 0) & is_verbless & ~about("has_pronoun")
    yield "no_pronoun", (spans.inside(tokens.are(Role.PRONOUN)) == 0) & is_other & about("has_pronoun")
    is_adverbial = about("opens_with_preposition") & is_other
    yield "no_preposition", is_adverbial & ~is_opened & has_noun & (not tokens.grammar.language.postpositions)
    yield "adjective_for_adverbial", is_adverbial & (start == end) & tokens.of_class("adjective")[start]
    yield "preposition_first", is_other & ~is_adverbial & is_opened
    yield "governed_noun", is_nominal & is_opened & spans.uses.is_governed[spans.use]
    yield "no_content", (content == 0) & ~is_verbal
    yield "small_words", spans.inside(tokens.are(Role.OTHER | Role.DETERMINER) & ~tokens.is_negator)
    yield "name", (spans.inside(tokens.of_class("name")) > 0) & ~about("is_name")
    yield "article_first", is_other & tokens.are(Role.ARTICLE)[start]


def _edges(spans: Spans) -> Cues:
    """Whether the span starts and ends where a phrase does."""
    uses, tokens, start, end, before = spans.uses, spans.uses.tokens, spans.start, spans.stop - 1, spans.before
    is_nominal, has_row, has_noun = spans.about("is_nominal"), spans.has_row, spans.has_noun
    is_content, is_preposition, is_opener = tokens.is_content, tokens.each("is_preposition"), tokens.are(NOUN_OPENERS)
    is_plain, is_other = is_content & ~tokens.is_verb, ~spans.is_verbal & ~is_nominal
    is_noun_phrase = has_row & (is_opener[start] | is_content[start] & has_noun) & (before != spans.verb)
    governor = before - (is_nominal & tokens.are(Role.ARTICLE)[before])
    is_governed = is_noun_phrase & (is_preposition & ~uses.is_foreign)[governor]
    yield "after_preposition", is_governed & ~is_nominal
    yield "adverbial_noun", is_governed & is_nominal & spans.about("is_inflected") & ~uses.is_governed[spans.use]
    has_opener = is_opener[preceded(last_of(~is_plain))[start]]
    yield "after_determiner", has_row & is_content[start] & has_opener & (spans.is_verbal | is_other & has_noun)
    is_cut = has_row & is_content[end] & is_plain[end + 1]
    yield "before_word", is_cut & ~uses.is_explained[end + 1]
    yield "before_noun", is_cut & (spans.inside(is_opener | is_preposition) > 0) & tokens.is_noun[end + 1]
    yield "article_without_noun", ~has_noun & (spans.inside(is_opener) > 0) & is_content[end]
    is_joint, is_open = (is_preposition | tokens.are(Role.CONJUNCTION))[end], spans.about("is_open")
    yield "dangling", has_row & is_joint & ~is_open & (spans.stop < spans.clause[1])
    is_small = tokens.are(Role.DETERMINER | Role.PRONOUN | HELPERS)
    yield "function_last", has_row & is_small[end] & ~spans.about("ends_in_function")
    yield "closed", is_open & ~is_joint
    yield "opens_clause", is_other & tokens.are(Role.PUNCTUATION | Role.CONJUNCTION)[before]


def _verb(spans: Spans) -> Cues:
    """Whether the verb belongs to the rest, and takes the objects that the headword does."""
    uses, tokens, verb, about = spans.uses, spans.uses.tokens, spans.verb, spans.about
    is_plain, is_copula = (tokens.is_content & ~tokens.is_light)[verb], tokens.are(Role.COPULA)[verb]
    is_first, is_object = not tokens.grammar.language.verb_last, tokens.is_object
    yield "verb_alone", ~spans.has_row
    yield "bare_noun", spans.is_verbal & spans.has_row & tokens.is_noun[spans.start] & (spans.start > verb + 1)
    yield "light_alone", ~spans.has_row & ~is_plain
    yield "unlinked_verb", is_plain & ~(uses.is_own | uses.is_literal)[verb]
    yield "auxiliary", tokens.are(Role.AUXILIARY)[verb] & ~spans.has_noun
    is_passive = is_copula & (spans.inside(tokens.is_verb & tokens.each("is_participle")) > 0)
    is_asked = about("is_transitive") | may_be_passive(uses)[spans.use]
    yield "copula", is_copula & ~about("has_copula") & ~is_passive
    yield "copula_with_noun", is_copula & tokens.are(NOUN_OPENERS)[spans.start]
    yield "copula_for_transitive", is_copula & about("is_transitive")
    yield "passive_cited", is_passive & is_asked
    # Without an object of its own, `reflect` would take the subject of `seinen Niederschlag finden` for one.
    yield "passive_lost", are_passive(tokens)[verb] & ~(is_asked & (spans.has_row | about("is_transitive")))
    yield "passive", are_passive(tokens)[verb] & ~about("is_transitive")
    yield "verb_between", (spans.in_gap(tokens.is_verb | tokens.are(HELPERS)) > 0) & is_first
    yield "joint_between", np.minimum(spans.in_gap(tokens.are(Role.CONJUNCTION | Role.PREPOSITION)), 2)
    yield "gap", np.log1p(spans.in_gap(spans.kept)) * is_first
    is_closed = spans.is_verbal & (about("slot_count") == 0) & is_first
    yield "object_follows", is_closed & is_object[next_of(spans.kept)[spans.last + 1]]
    is_particle = tokens.are(Role.PARTICLE)
    yield "particle_left", spans.is_verbal & ((spans.in_gap(is_particle) > 0) | is_particle[spans.last + 1])


def _language(spans: Spans) -> Cues:
    """What the rest of the target's text says: whether it has this phrase, and whether that tends to go on."""
    uses, tokens, count = spans.uses, spans.uses.tokens, spans.uses.tokens.lexicon.counts
    ids, end, before, has_row = tokens.ids("cited"), spans.stop - 1, spans.before, spans.has_row
    is_word, is_preposition = ~tokens.are(Role.PUNCTUATION), tokens.each("is_preposition")[end + 1]
    ngrams, size = spans.ngrams(ids), spans.inside(spans.kept)
    seen = count(ngrams)
    yield "unattested", (seen == 0) * np.maximum(size - 1, 0) * (not tokens.lexicon.is_small)
    is_loose = spans.inside(tokens.is_content & ~uses.is_own & ~uses.is_literal) > 0
    yield "attested", np.log1p(np.minimum(seen, MANY)) * (is_loose & (size > 1) & tokens.is_content[end])
    yield "attested_last", (count(extended(ngrams, ids[-1])) > 0) & (size > 1) & ~spans.about("is_open")
    longer = count(extended(ngrams, ids[end + 1])) / (seen + 1) * has_row
    yield "goes_on", longer * (is_word[end + 1] & ~is_preposition)
    yield "goes_on_with_preposition", longer * (is_preposition & ~spans.is_verbal & ~spans.about("is_nominal"))
    is_cited = has_row & is_word[before] & ~_is_apart(spans)
    yield "begins_earlier", count(extended(ids[before], ngrams, size)) / (seen + 1) * is_cited
    is_cut = has_row & (tokens.is_content & ~tokens.is_verb)[end + 1] & (not tokens.grammar.language.adjective_last)
    yield "describes", count(extended(ids[end], NOUN_ID)) / (count(ids[end]) + 2) * is_cut
    rate = np.minimum(tokens.each("rate", np.float32)[spans.last], SMALL_TEXT_RATE if tokens.lexicon.is_small else 1)
    yield "common_word", np.log1p(rate * 1e4) * (size + spans.is_verbal == 1)
    is_main = tokens.are(Role.CONTENT | Role.PARTICLE)
    main = np.minimum(next_of(is_main)[spans.start], end), np.maximum(last_of(is_main)[end], spans.start)
    bond = np.maximum(*(count(mixed(tokens.key[spans.verb], tokens.key[each])) for each in main))
    yield "collocation", spans.is_verbal & has_row & (bond > 0)
    # The next word that could belong to the verb, as `laurels` does to `rest`.
    further = next_of(is_main & ~uses.is_explained & spans.kept)[spans.last + 1]
    is_near = spans.is_verbal & (further - spans.last <= REACH) & (further < spans.clause[1])
    yield "bond_left", np.sqrt(count(mixed(tokens.key[spans.verb], tokens.key[further]))) * is_near


def _is_apart(spans: Spans) -> Array:
    """Whether the word before the row is not expected in it: its verb, or what leads up to a noun phrase."""
    return (spans.before == spans.verb) | spans.about("is_nominal") & ~spans.uses.tokens.is_content[spans.before]


def of_wordings(spans: Spans, wordings: Groups, phrases: Groups, own: Mapping[str, Array]) -> dict[str, Array]:
    """How many uses have each wording, and whether they agree on more. `own` are the cues of the spans."""
    uses, tokens, first, size = spans.uses, spans.uses.tokens, wordings.first(), np.bincount(wordings.of)
    codes, is_piece = phrases.of << 32 | spans.use, np.any([own[name] > 0 for name in PIECES], axis=0)
    count, whole = (
        np.bincount(distinct(each) >> 32, minlength=phrases.size)[phrases.of[first]]
        for each in (codes, codes[~is_piece])
    )
    found = {
        "count": np.log(np.minimum(count, MANY)),
        "whole_count": np.log1p(np.minimum(whole, MANY)),
        "single": count == 1,
        "seldom_whole": np.log(count) * (2 * whole < count),
        "whole_share": whole / np.bincount(uses.expression)[uses.expression[spans.use[first]]],
        "share": count / np.bincount(uses.expression)[uses.expression[spans.use[first]]],
        "agreement": np.log(np.minimum(size / count, 1)),
    }
    is_inflected = np.bincount(wordings.of, own["inflected"]) > 0
    found["needlessly_inflected"] = (
        is_inflected & marked(phrases.of[first][~is_inflected], phrases.size)[phrases.of[first]]
    )
    for name in "before_word", "object_follows", "passive":
        found[f"mostly_{name}"] = np.log(size) * (np.bincount(wordings.of, own[name]) >= MOSTLY * size)
    is_governed = spans.is_verbal & tokens.each("is_preposition")[spans.stop] | (spans.stop == spans.verb)
    sides = ("same_before", spans.before, _is_apart(spans)), ("same_after", spans.stop, is_governed)
    for name, beside, is_apart in sides:
        alike = numbered(mixed(wordings.of, tokens.key[beside]))
        others = (np.bincount(alike.of)[alike.of] - 1) * (~tokens.are(Role.PUNCTUATION)[beside] & ~is_apart)
        is_foreign = (uses.is_explained | uses.is_foreign)[beside]
        for suffix, flags in ("", ~is_foreign), ("_foreign", is_foreign):
            found[name + suffix] = np.bincount(wordings.of, others * flags) / size / (size - 0.5)
    return found
