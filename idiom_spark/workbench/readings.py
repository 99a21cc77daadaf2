"""What a term of a score says about an expression.

A contribution compares the expression with others, so it bears out a comparison and nothing more. Whatever is said
outright is read from the expression's own raw value.
"""

ORDINARY_Z = 0.25
ALWAYS = 0.995

FACTS = {
    "literal_share": "{:.0%} of its content words are translated as they usually are",
    "unlinked_share": "{:.0%} of its words are linked to no word of the translation",
    "one_word_share": "{:.0%} of its uses are translated by one word",
    "pda": "{:.0%} of its words' links go to their commonest translations",
    "definite_share": "{:.0%} of its uses have a definite article",
    "head_partners": "its head word is seen with {:,.0f} different partners",
    "repetition": "{:.0%} of its sentences begin alike",
    "borrowed_share": "{:.0%} of its uses are part of a more frequent expression",
    "part_literal_share": "{:.0%} of its content words other than verbs are translated as they usually are",
    "verb_literal_share": "its verb has a usual translation in {:.0%} of its uses",
    "consistency": "{:.0%} of its words' links, the verb's aside, go to one translation",
    "exclusivity": "{:.0%} of its rarest word's uses are in this expression",
    "same_before": "two of its uses have the same word before them {:.0%} of the time",
    "same_after": "two of its uses have the same word after them {:.0%} of the time",
    "same_governor": "two of its uses depend on the same verb {:.0%} of the time",
    "rendering_length": "its nouns are linked to words of {:.0f} letters",
    "translation_length": "its nouns' usual translations have {:.0f} letters",
    "score": "its score as a fixed expression of any kind is {:.2f}",
}
# What holds in some share of an expression's uses, and what holds in the others.
SHAPES = {
    "connected_share": ("its words are one piece of the parse", "its words are apart in the parse"),
    "adjacent_share": ("its words stand in a row", "other words stand between its own"),
    "modified_share": ("a further word modifies one of its own", "no further word modifies its own"),
    "continued_share": ("one of its words has a further dependent after it", "no further dependent follows its words"),
    "argument_share": ("it is a subject or an object", "it is no subject or object"),
    "attribute_share": ("it depends on a noun", "it is no attribute of a noun"),
    "stranded_share": ("a preposition of its words is left outside", "no preposition of its words is left outside"),
    "name_share": ("it has a name or a name's capital", "it has no name"),
    "verb_share": ("it has a verb", "it has no verb"),
    "copula_share": ("its verb is the copula", "it has no copula"),
    "nominal_share": ("it is a noun phrase", "it is no noun phrase"),
    "prepositional_share": ("it opens with a preposition", "it does not open with a preposition"),
    "dangling_share": ("it ends in a preposition", "it does not end in a preposition"),
    "coordinated_share": ("a conjunction joins two of its words", "it has no conjunction"),
    "clausal_share": ("it has a subject, auxiliary, pronoun or the start of a clause", "it is no piece of a clause"),
    "particle_share": ("it has a verb's particle", "it has no particle"),
    "adverb_share": ("it has an adverb or a predicative adjective", "it has no adverb"),
    "plural_share": ("it has a noun in the plural", "it has no noun in the plural"),
    "article_share": ("it has an article or a possessive", "no article or possessive is a word of its own"),
    "number_share": ("it has a number", "it has no number"),
    "initial_share": ("it opens the sentence", "it does not open the sentence"),
    "passive_share": ("it is in the passive", "it is not in the passive"),
    "wording_share": ("it is worded like the headword", "it is worded unlike the headword"),
}
# Cues that the ranking has no raw value of, where they count against an expression and where for it.
BY_SIGN = {
    "support_verb": ("it has signs of a support-verb construction", "it has few signs of a support-verb construction"),
    "word_for_word": ("its words often have their usual translations",) * 2,
    "picture": ("its verb has a definite noun, or several, which translations lose",) * 2,
    "lacks_head": ("it often depends on the same verb or noun, or is no phrase, so it may be a piece",) * 2,
    "lacks_end": ("it nearly always goes on in the same way, so it may be a piece",) * 2,
    "rarity": ("there are few uses to go by", "there are many uses to go by"),
    "word_length": ("its words are longer than average", "its words are shorter than average"),
}
# Cues that count by their distance from the corpus's mean, where they count against an expression and where for it.
AGAINST_THE_MEAN = {
    **dict.fromkeys(("pmi", "log_dice"), ("its words attract each other {} than average", "less", "more")),
    "surprisal": ("its words' translations are {} surprising than average", "less", "more"),
    "noun_surprisal": ("its nouns' translations are {} surprising than average", "less", "more"),
    "function_surprisal": ("its function words' translations are {} surprising than average", "less", "more"),
    "noun_links": ("its nouns are {} than average", "commoner", "rarer"),
    "most_links": ("its commonest word is {} than average", "commoner", "rarer"),
    "head_idiomaticity": ("its verb's other expressions are translated {} literally than average", "more", "less"),
}
YES_OR_NO = {"deverbal_noun": ("its noun is related to no verb of the corpus", "its noun is related to a verb")}
_ATTRACT = ("its words attract each other {}", "more", "less")
_EVIDENCE = ("the evidence that its words belong together is {}", "stronger", "weaker")
_SCATTER = ("its words' translations vary {}", "more", "less")
# A comparison, and its word where the signal's standard score is high and where it is low.
COMPARISONS = {
    **dict.fromkeys(("log_likelihood", "chi_squared", "t_score"), _EVIDENCE),
    **dict.fromkeys(("pmi", "dice", "log_dice", "salience", "initial_rank"), _ATTRACT),
    **dict.fromkeys(("entropy", "entropy_no_link_one", "entropy_no_link_many", "entropy_corrected"), _SCATTER),
    "head_dependence": ("the rest of it is tied to its head word {} closely", "more", "less"),
    "surprisal": ("its words' translations are {} surprising", "more", "less"),
    "noun_surprisal": ("its noun's translations are {} surprising", "more", "less"),
    "string_similarity": ("its translation looks {} like those of its words", "less", "more"),
    "syntactic_fixedness": ("its syntax departs {} from its pattern's", "more", "less"),
    "variant_entropy": ("its form varies {}", "less", "more"),
    "modifiability": ("its noun is modified {} freely", "less", "more"),
    "head_idiomaticity": ("its verb's other expressions are translated {} literally", "less", "more"),
    "lexical_fixedness": ("its words are {} to replace by similar ones", "harder", "easier"),
    "compositionality": ("its contexts are {} like those of its words", "less", "more"),
    "neighbour_overlap": ("it shares {} neighbours with its words", "fewer", "more"),
}


def fact(signal: str, value: float) -> str | None:
    """The raw value in words, where it means something by itself."""
    if signal in FACTS:
        return FACTS[signal].format(value).replace(" 1 different partners", " one partner")
    if signal in YES_OR_NO:
        return YES_OR_NO[signal][value > 0]
    if signal not in SHAPES:
        return None
    holds, other = SHAPES[signal]
    if value >= ALWAYS or value == 0:
        return holds if value else other
    return f"{holds} in {max(value, 0.01):.0%} of its uses"


def in_pattern(signal: str, z: float) -> str | None:
    """For a signal, which is a rank among the expressions of one pattern."""
    if signal not in COMPARISONS or abs(z) < ORDINARY_Z:
        return None
    sentence, high, low = COMPARISONS[signal]
    return f"{sentence.format(high if z > 0 else low)} than usual"


def in_corpus(cue: str, speaks_for: bool) -> str | None:
    """For a cue of `idiom_score`, under a weight with the default's sign."""
    if cue in AGAINST_THE_MEAN:
        sentence, *words = AGAINST_THE_MEAN[cue]
        return sentence.format(words[speaks_for])
    return BY_SIGN[cue][speaks_for] if cue in BY_SIGN else None
