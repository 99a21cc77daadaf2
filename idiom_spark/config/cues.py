"""The terms of `idiom_score`. Unlike a signal, which is a rank in a pattern, a cue means the same in every pattern."""

from dataclasses import dataclass

from idiom_spark.config.signals import CONTEXT, OF_WORDS, SCORES, SIGNALS
from idiom_spark.text.languages import read_data


@dataclass(frozen=True)
class Cue:
    direction: int  # the sign that its weight may have, or 0 for either
    usual: float | None = None  # the value that counts as 0; or else the corpus's mean, in standard deviations
    noisy: bool = False  # counts less where few uses are aligned


FITTED = {
    # Is it whole, and a phrase by itself?
    "connected_share": Cue(1, 0.9),
    "adjacent_share": Cue(1, 0.8),
    "modified_share": Cue(-1, 0.2),
    "continued_share": Cue(-1, 0.3),
    "stranded_share": Cue(-1, 0.1),
    "dangling_share": Cue(-1, 0.1),
    "government": Cue(-1, 0.0),
    "clausal_share": Cue(-1, 0.0),
    "same_before": Cue(-1, 0.1),
    "same_after": Cue(-1, 0.1),
    "same_governor": Cue(-1, 0.0),
    "borrowed_share": Cue(-1, 0.0),
    # Has it the shape of an idiom?
    "verb_share": Cue(0, 0.0),
    "copula_share": Cue(-1, 0.0),
    "passive_share": Cue(-1, 0.0),
    "particle_share": Cue(0, 0.0),
    "adverb_share": Cue(0, 0.0),
    "nominal_share": Cue(0, 0.0),
    "prepositional_share": Cue(0, 0.0),
    "coordinated_share": Cue(1, 0.0),
    "article_share": Cue(0, 0.3),
    "plural_share": Cue(0, 0.2),
    "number_share": Cue(-1, 0.0),
    "name_share": Cue(-1, 0.0),
    "argument_share": Cue(-1, 0.0),
    "attribute_share": Cue(-1, 0.0),
    "initial_share": Cue(0, 0.1),
    "sequence": Cue(0, 0.0),
    # Is it fixed?
    "wording_share": Cue(1, 0.8),
    "rarity": Cue(-1, 0.3),
    "repetition": Cue(-1, 0.0),
    "pmi": Cue(1),
    "log_dice": Cue(1),
    "exclusivity": Cue(1),
    "score": Cue(1, 0.0),
    # Are its words plain ones, such as a picture is made of?
    "word_length": Cue(-1),
    "translation_length": Cue(-1),
    "rendering_length": Cue(-1, noisy=True),
    "noun_links": Cue(-1),
    "most_links": Cue(-1),
    "consistency": Cue(-1),
    # Is it translated unlike its words?
    "surprisal": Cue(1, noisy=True),
    "noun_surprisal": Cue(1, noisy=True),
    "function_surprisal": Cue(1, noisy=True),
    "literal_share": Cue(-1, 0.6, noisy=True),
    "part_literal_share": Cue(-1, 0.6, noisy=True),
    "verb_literal_share": Cue(-1, 0.6, noisy=True),
    "pda": Cue(-1, 0.7, noisy=True),
    "head_idiomaticity": Cue(1),
}
# Lists of idioms also hold support-verb constructions, literal phrases and pieces, so no fit to them could find these.
UNFITTED = {
    "picture": "its verb has a definite noun, or several, which translations lose",
    "support_verb": "it is more like a support-verb construction than like an idiom",
    "word_for_word": "it is mostly translated word for word",
    "one_word": "it is written as one word, or is an abbreviation",
    "lacks_head": "it mostly depends on the same few verbs, is a noun's attribute or is no phrase, and so is a piece",
    "lacks_end": "it nearly always goes on in the same way, and so is a piece",
    "overshadowed": "most of its uses share words with a better expression",
}
_OWN = {
    "sequence": "it was found only as a sequence of words",
    "government": "it is only a verb or an adjective with the word that it governs",
    "rarity": "how little evidence there is for it",
    "word_length": "the letters of its content words, the verb aside",
}
_COMMENTS = {name: each.comment for name, each in (SIGNALS | SCORES).items()} | CONTEXT | OF_WORDS | _OWN
_COMMENTS |= {
    "repetition": "many of its sentences begin alike",
    "borrowed_share": "its verb belongs to another expression",
}
CUES = {name: _COMMENTS[name] for name in FITTED} | UNFITTED
# `benchmarks/weights.py` writes this file.
WEIGHTS = read_data("weights", __package__)
