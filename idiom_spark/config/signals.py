"""Everything that is measured about an expression, and how the defaults combine it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Measure:
    direction: int  # 1 if high values mean idiomatic, -1 if low ones do
    comment: str
    noisy: bool = True  # estimated from the expression's own occurrences, so unreliable when they are few


ASSOCIATION = {
    "log_likelihood": Measure(1, "G², negative where the pair is rarer than expected", noisy=False),
    "chi_squared": Measure(1, "χ² without Yates's correction", noisy=False),
    "pmi": Measure(1, "pointwise mutual information, in bits"),
    "t_score": Measure(1, "Student's t", noisy=False),
    "dice": Measure(1, "Dice's coefficient"),
    "log_dice": Measure(1, "14 + log2 of Dice's coefficient"),
    "salience": Measure(1, "PMI times the natural logarithm of the frequency", noisy=False),
    "head_dependence": Measure(-1, "entropy of the heads that the dependent part occurs with"),
    "initial_rank": Measure(-1, "mean rank by log-likelihood, salience and head dependence", noisy=False),
}
TRANSLATION = {
    "entropy": Measure(1, "translational entropy, leaving out words without a link"),
    "entropy_no_link_one": Measure(1, "translational entropy, with no link as one translation"),
    "entropy_no_link_many": Measure(1, "translational entropy, with each missing link as a translation of its own"),
    "entropy_corrected": Measure(1, "translational entropy, corrected for sample size"),
    "pda": Measure(-1, "share of links that go to each word's most frequent translations"),
    "surprisal": Measure(1, "how unusual the content words' translations are, given those outside the expression"),
    "noun_surprisal": Measure(1, "the same for the nouns alone"),
    "unlinked_share": Measure(1, "share of the words that have no link"),
    "one_word_share": Measure(1, "share of the occurrences that are translated by one word"),
    "string_similarity": Measure(-1, "how alike the translation of the whole and those of its parts are spelt"),
    "literal_share": Measure(-1, "share of the content words whose usual translation is in that of the whole"),
    "part_literal_share": Measure(-1, "the same for the content words other than verbs"),
    "translation_length": Measure(-1, "the letters of its nouns' usual translations", noisy=False),
    "abstract_translation": Measure(-1, "share of these that end like abstract nouns", noisy=False),
}
# What the links say of an expression's words. Only `idiom_score` uses these.
OF_WORDS = {
    "verb_literal_share": "share of the uses in which the verb has one of its usual translations",
    "function_surprisal": "how unusual the translations of its function words are",
    "rendering_length": "the letters of the tokens that its nouns are linked to",
    "consistency": "share of its words' links, the verb's aside, that go to their commonest translation",
    "noun_links": "the logarithm of its nouns' links elsewhere",
    "most_links": "the logarithm of its commonest content word's links elsewhere",
}
FIXEDNESS = {
    "syntactic_fixedness": Measure(1, "how far determiner, number, modification and voice depart from the pattern's"),
    "variant_entropy": Measure(-1, "entropy of the syntactic variants"),
    "modifiability": Measure(-1, "how freely the noun takes adjectives and attributes"),
    "definite_share": Measure(1, "share of the occurrences with a definite article"),
}
LEXICAL = {
    "head_partners": Measure(-1, "how many different partners the head takes", noisy=False),
    "deverbal_noun": Measure(-1, "1 if the noun shares its stem with a verb of the corpus", noisy=False),
    "noun_length": Measure(-1, "the letters of its noun", noisy=False),
    "abstract_noun": Measure(-1, "1 if the noun ends like an abstract one", noisy=False),
}
VECTORS = {
    "lexical_fixedness": Measure(1, "z-score of PMI among the variants with similar words"),
    "compositionality": Measure(
        -1, "cosine between the expression's vector and the weighted sum of its words' vectors"
    ),
    "neighbour_overlap": Measure(-1, "share of the expression's nearest words that are also near its own words"),
}
HEAD_IDIOMATICITY = "head_idiomaticity"
KIN = {HEAD_IDIOMATICITY: Measure(1, "how unusually the verb's other expressions are translated", noisy=False)}
ARTICLE = {"article_share": Measure(1, "share of the uses with an article or a possessive that is a word of its own")}
SIGNALS = ASSOCIATION | TRANSLATION | FIXEDNESS | ARTICLE | LEXICAL | KIN | VECTORS

# An expression's shape, each as the share of its uses that have it.
TRAITS = {
    "connected_share": "the words are one piece of the tree",
    "adjacent_share": "they stand in a row, or would if a German or Dutch verb closed its clause",
    "modified_share": "a word other than the verb has a further dependent before it",
    "continued_share": "it has one after it",
    "argument_share": "a phrase without a verb is a subject or an object",
    "attribute_share": "such a phrase depends on a noun",
    "stranded_share": "the preposition of one of its words is left outside",
    "name_share": "a word is a name, or has a name's capital",
    "verb_share": "it has a verb",
    "copula_share": "that verb is the copula",
    "nominal_share": "it is a noun phrase",
    "prepositional_share": "it opens with a preposition",
    "dangling_share": "it ends in one",
    "coordinated_share": "two of its words are joined by a conjunction",
    "clausal_share": "it has a subject, an auxiliary, a personal pronoun or the start of a clause",
    "particle_share": "it has a verb's particle",
    "adverb_share": "it has an adverb or a predicative adjective",
    "plural_share": "a noun is in the plural",
    "article_share": "a noun has an article or a possessive",
    "number_share": "a word is a number",
    "initial_share": "it opens the sentence",
    "passive_share": "the verb is in the passive",
    "declined_share": "its headword's wording has a case or a preposition that only the sentence calls for",
}
# Whether an expression is whole.
CONTEXT = TRAITS | {
    "wording_share": "share of the uses that are worded like the headword",
    "same_before": "the chance that two uses have the same word before them",
    "same_after": "the chance that they have the same word after them",
    "same_governor": "the chance that two uses of a phrase depend on the same verb",
    "claimed_share": "share of the places with its words that belong to another expression",
    "exclusivity": "share of its rarest word's uses that are in the expression",
}

# Not signs of idiomaticity, but reasons to doubt such signs.
DOUBTS = {
    "repetition": "share of the occurrences whose sentences all begin alike, as boilerplate does",
    "borrowed_share": "share of the occurrences that are only a piece of a more frequent expression",
}
SCORES = {
    "score": Measure(1, "high is idiomatic, support-verb constructions included"),
    "figurativeness": Measure(1, "high is more like an idiom than like a support-verb construction"),
    "idiom_score": Measure(1, "high is a figurative idiom, whatever the pattern"),
}

UNUSUAL_TRANSLATION = ("surprisal", "literal_share", "unlinked_share")
# Translation, fixedness and association count equally, and so do the signals within each. What is known of the
# verb's other expressions counts half as much.
SCORE_WEIGHTS = {
    **dict.fromkeys(UNUSUAL_TRANSLATION, 0.1),
    "modifiability": 0.3,
    **dict.fromkeys(("log_likelihood", "pmi", "head_dependence"), 0.1),
    HEAD_IDIOMATICITY: 0.15,
}
