"""The tables of `rank`, in the order of its stages. Raise a table's version when its columns change."""

from collections.abc import Mapping

import pyarrow as pa

from idiom_spark.config.cues import CUES
from idiom_spark.config.signals import (
    ASSOCIATION,
    CONTEXT,
    DOUBTS,
    FIXEDNESS,
    KIN,
    LEXICAL,
    OF_WORDS,
    SCORES,
    SIGNALS,
    TRANSLATION,
    VECTORS,
    Measure,
)
from idiom_spark.schemas.packed import ALIAS, OCCURRENCE
from idiom_spark.schemas.table import Table

STRING, BINARY, BOOLEAN, DOUBLE = pa.string(), pa.binary(), pa.bool_(), pa.float64()
BYTE, SHORT, INT, LONG = pa.int8(), pa.int16(), pa.int32(), pa.int64()

_PLACE = {
    "part": (LONG, "the corpus part: a hash of its files' names and contents"),
    "line": (LONG, "where the sentence starts in its file, from 1"),
    "problem": (STRING, "why the sentence was set aside; if set, the other columns mean nothing"),
}
SENTENCES = Table(
    "sentences",
    3,
    **_PLACE,
    sentence_id=(LONG, "hash of the letters as written"),
    parse_id=(LONG, "hash of the analysis, which picks one of several parses of the same letters"),
    aliases=(pa.list_(ALIAS), "the other ids that an aligned line may have"),
    name=(STRING, "the file's own `sent_id`"),
    opens=(BYTE, "2 after `# newdoc`, 1 after `# newpar`, and else 0"),
    text=(STRING, "packed: each word as written, with the space after it"),
    words=(STRING, "packed words"),
    tokens=(BINARY, "a TOKEN_RECORD per word"),
    nodes=(BINARY, "a NODE_RECORD per word, unless only lemmas are wanted"),
    occurrences=(pa.list_(OCCURRENCE), "the matches of all patterns"),
)
_LANGUAGE = {"language": (STRING, "the target language")}
PAIRS = Table(
    "pairs",
    2,
    **_PLACE,
    hints=(BYTE, "bits for the mistakes that would explain the problem"),
    alignment=(LONG, "hash of the alignment's settings"),
    reverse=(BOOLEAN, "the row only brings the reverse links of another row"),
    name=(STRING, "the file's own id for the pair"),
    sentence_id=(LONG, "hash of the source's letters"),
    pair_id=(LONG, "hash of the language and of both sides"),
    links_id=(LONG, "hash of the links, which picks one of several alignments of the same pair"),
    lowest_index=(SHORT, "the lowest position in any link; null if there is none"),
    widths=(BINARY, "a WIDTH_RECORD per source token: its letters"),
    target=(STRING, "the target's tokens, separated by spaces"),
    links=(BINARY, "a LINK_RECORD per link"),
    reverse_links=(BINARY, "the links of the other direction, where both are needed"),
)
REPEATS = Table("repeats", 1, part=_PLACE["part"], line=(LONG, "a sentence or pair that the corpus also has elsewhere"))
MATCHES = Table(
    "matches",
    1,
    part=_PLACE["part"],
    line=_PLACE["line"],
    sentence_id=(LONG, "the parse that the pair joins, where its own id finds none; two rows if it spans two"),
    view=(BYTE, "a View"),
    shift=(INT, "the letters of the line before this parse"),
)
WORD_RENDERINGS = Table(
    "word_renderings",
    1,
    key_id=(LONG, "as in OCCURRENCE"),
    inner=(BYTE, "as in OCCURRENCE"),
    targets=(STRING, "packed: for each word, its lowercased target tokens, separated by spaces"),
    target_count=(SHORT, "how many target tokens are linked to any of the words"),
    count=(LONG, "aligned occurrences"),
)
ALIGNED_PAIRS = Table(
    "aligned_pairs",
    1,
    part=(LONG, "the pair's part"),
    line=(LONG, "the pair's line"),
    parse_id=(LONG, "its parse"),
    words=SENTENCES.columns["words"],
    target=PAIRS.columns["target"],
    links=(BINARY, "a LINK_RECORD per link, from the parse's words"),
    seen=(SHORT, "how many of the parse's words the aligner saw, as some cut a long sentence"),
    goes_on=(BOOLEAN, "the pair spans two parses, and this is its row for the second"),
    key_ids=(pa.list_(LONG), "for each occurrence: as in OCCURRENCE"),
    positions=(pa.list_(LONG), "for each: as in OCCURRENCE"),
)
WORD_LINKS = Table(
    "word_links",
    1,
    word=(STRING, "the source word, as the parser lemmatised it"),
    translation=(STRING, "a lowercased target token, or null for no link"),
    count=(LONG, "how often the two are linked"),
)
LINKS = Table(
    "links",
    3,
    **_LANGUAGE,
    link=(pa.struct(WORD_LINKS.arrow), "how often a word and a token are linked in some batch of pairs"),
    rendering=(pa.struct(WORD_RENDERINGS.arrow), "or how often an expression's words are linked in some way there"),
    pair=(pa.struct(ALIGNED_PAIRS.arrow), "or one pair, with the occurrences in it"),
)
REPEATED_LINKS = Table("repeated_links", 1, **LINKS.columns)
LINK_COUNTS = Table("link_counts", 1, **_LANGUAGE, **WORD_LINKS.columns)
RENDERINGS = Table("renderings", 1, **_LANGUAGE, **WORD_RENDERINGS.columns)
_PLACING = ("key_id", "size", "positions", "citation")
WORDINGS = Table(
    "wordings",
    2,
    **{field.name: (field.type, "as in OCCURRENCE") for field in OCCURRENCE if field.name not in _PLACING},
    frequency=(LONG, "occurrences"),
    count=(LONG, "those of them that count as evidence"),
)
SET_ASIDE = Table(
    "set_aside",
    1,
    file=(STRING, "the input file"),
    line=_PLACE["line"],
    problem=(STRING, "what is wrong with the sentence"),
)

VOCABULARY = Table(
    "vocabulary",
    1,
    word=(STRING, "a word of some expression, as the parser lemmatised it"),
    repaired=(STRING, "the word that it really is; mostly the same"),
    count=(LONG, "the repaired word's uses as a token of its own"),
)
REPAIRS = Table("repairs", 1, **VOCABULARY.only("word", "repaired").columns)
_EXPRESSION = {
    "pattern": (STRING, "a built-in pattern, such as NP-V, or one of the config"),
    "lemmas": (STRING, "the lemmas in citation order; with `pattern`, the key of an expression"),
}
_CITED = {"expression": (STRING, "the citation form, learned from the occurrences")}
_DOUBTS = {name: (DOUBLE, comment) for name, comment in DOUBTS.items()}
_CANONICAL = {"canonical_forms": (STRING, "the wordings of the canonical variants, separated by ` | `")}


def _columns(measures: Mapping[str, Measure]) -> dict[str, tuple[pa.DataType, str]]:
    return {name: (DOUBLE, measure.comment) for name, measure in measures.items()}


VARIANTS = Table(
    "variants",
    1,
    **_EXPRESSION,
    determiner=(STRING, "none, definite, indefinite, possessive, negative or other"),
    plural=(BOOLEAN, "the noun is in the plural"),
    modified=(BOOLEAN, "the noun has an adjective or a compound's modifier besides the expression's own words"),
    passive=(BOOLEAN, "the verb is in the passive"),
    count=(LONG, "occurrences"),
    share=(DOUBLE, "their share of the expression's occurrences"),
    usual_share=(DOUBLE, "the variant's share of all occurrences of the pattern"),
    canonical=(BOOLEAN, "the variant is far more frequent than the expression's others"),
    form=(STRING, "the variant's most frequent wording"),
)
TYPES = Table(
    "types",
    2,
    id=(LONG, "hash of the pattern and the lemmas"),
    **_EXPRESSION,
    keys=(pa.list_(STRING), "the keys that repair to this expression"),
    words=(pa.list_(STRING), "the repaired words"),
    head=(STRING, "the pattern's root word"),
    dependent=(STRING, "the other words, packed"),
    frequency=(LONG, "occurrences in the parses, repeated sentences included"),
    evidence=(LONG, "occurrences in different sentences, which is what the measures count"),
    is_one_word=(BOOLEAN, "every occurrence has a word that is only a part of a token's lemma"),
)
_TYPE = TYPES.only("id", *_EXPRESSION, "keys", "words", "head", "frequency", "evidence").columns
SEEDS = Table(
    "seeds",
    1,
    **_TYPE,
    precedence=(BYTE, "which pattern names an expression that several have; -1 for one that the user asked for"),
    dependent_total=(LONG, "occurrences of the pattern with these words beside the head"),
    head_total=(LONG, "those with this head"),
    pattern_total=(LONG, "all occurrences of the pattern"),
    **_columns({name: SIGNALS[name] for name in ("head_dependence", "head_partners")}),
)
RIVALS = {
    "rivals": (pa.list_(LONG), "the expressions that share words with many of its uses"),
    "rival_shares": (pa.list_(DOUBLE), "for each, the share of those uses"),
}
_CONTEXT = {name: (DOUBLE, comment) for name, comment in CONTEXT.items()}
DESCRIPTION = {**_CITED, **_DOUBTS, **_CONTEXT, **RIVALS}
_LATER = ("initial_rank", "deverbal_noun", "noun_length", "abstract_noun")
ASSOCIATIONS = Table(
    "associations",
    2,
    **_TYPE,
    **{name: column for name, column in _columns(ASSOCIATION | LEXICAL).items() if name not in _LATER},
)
CANDIDATES = Table("candidates", 3, **_TYPE, **_columns(ASSOCIATION | LEXICAL))
FIXEDNESS_SCORES = Table("fixedness", 1, id=_TYPE["id"], **_CANONICAL, **_columns(FIXEDNESS))
_LINK = {
    "lemma": (STRING, "the source word, with its separated particle"),
    "word_class": (STRING, "noun, verb, preposition, …"),
    "translation": (STRING, "a lowercased target token, or null for no link"),
    "count": (LONG, "how often the two are linked"),
}
LINK_LEXICON = Table(
    "link_lexicon",
    1,
    **_LANGUAGE,
    **_LINK,
    rank=(INT, "1 is the word's most frequent translation; ties go by the alphabet"),
    word_links=(LONG, "all links of the word in this language"),
    translation_links=(LONG, "all links of the translation"),
)
ALIGNMENT_COLLECTIONS = Table(
    "alignment_collections",
    1,
    **_EXPRESSION,
    **_LANGUAGE,
    position=(INT, "the word's place in `lemmas`, from 1"),
    **_LINK,
    in_lexicon=(LONG, "how many of these the lexicon counts under this lemma: none for a part of a compound"),
    aligned=(LONG, "the expression's occurrences in pairs with this language"),
    translated=(LONG, "those of them that have a link"),
    in_one_word=(LONG, "those of them whose links all go to one token"),
)

_OF_WORDS = {name: (DOUBLE, comment) for name, comment in OF_WORDS.items()}
WORD_SCORES = Table(
    "word_scores",
    4,
    collection=(LONG, "hash of the expression's id and the language"),
    id=_TYPE["id"],
    **ALIGNMENT_COLLECTIONS.only("language", "position", "word_class", "aligned", "translated", "in_one_word").columns,
    linked=(LONG, "the word's links inside the expression"),
    unlinked=(LONG, "its occurrences there without a link"),
    letters=(LONG, "the letters of all the tokens that it is linked to there"),
    default_links=(LONG, "the links that go to its most frequent translations"),
    **_columns({name: measure for name, measure in TRANSLATION.items() if name.startswith("entropy")}),
    surprisal=(DOUBLE, "the mean surprisal of its links"),
    usual=(pa.list_(STRING), "its usual translations outside the expression"),
    outside_total=(LONG, "its links there"),
    consistency=(DOUBLE, "the share of all its links that go to its commonest translation"),
    transparency=(DOUBLE, "the same, less as far as that translation belongs to other words"),
)
ALIGNMENT_SCORES = Table(
    "alignment_scores",
    1,
    **_EXPRESSION,
    **_LANGUAGE,
    aligned=(LONG, "occurrences in different aligned pairs"),
    **_columns(TRANSLATION),
    **_OF_WORDS,
)
VECTOR_SCORES = Table("vector_scores", 1, **_EXPRESSION, **_columns(VECTORS))
_MEASURED = {
    "frequency": TYPES.columns["frequency"],
    "aligned": (LONG, "occurrences in different aligned pairs, over all languages"),
    **_columns(SIGNALS),
    **_DOUBTS,
    **_CONTEXT,
    **_OF_WORDS,
    **_CANONICAL,
}
MEASUREMENTS = Table(
    "measurements",
    3,
    **TYPES.only("id", *_EXPRESSION, "words", "head", "evidence").columns,
    **RIVALS,
    **_CITED,
    **{name: column for name, column in _MEASURED.items() if name not in KIN},
)
SIGNAL_RANKS = Table(
    "signal_ranks",
    1,
    **MEASUREMENTS.only("id", *_EXPRESSION).columns,
    trust=(DOUBLE, "what is left of a signal that speaks for the expression, given the doubts"),
    **{name: (DOUBLE, f"`{name}` on the common scale, before doubts") for name in SIGNALS if name not in KIN},
    **_columns(KIN),
)
STANDARD_SIGNALS = Table(
    "signals",
    1,
    **_EXPRESSION,
    **{
        name: (
            DOUBLE,
            f"`{name}` by its rank in the pattern: high is idiomatic, and 0 average or unknown",
        )
        for name in SIGNALS
    },
)
SCORED = Table(
    "scored", 1, **MEASUREMENTS.columns, **_columns(KIN | {name: SCORES[name] for name in ("score", "figurativeness")})
)
_CUES = {name: (DOUBLE, comment) for name, comment in CUES.items()}
CUE_VALUES = Table(
    "cues",
    1,
    **MEASUREMENTS.only("id", *_EXPRESSION, *RIVALS).columns,
    bonus=(DOUBLE, "what its length and frequency count for against a rival"),
    **{name: column for name, column in _CUES.items() if name != "overshadowed"},
)
IDIOM_SIGNALS = Table("idiom_signals", 1, **_EXPRESSION, **_CUES)
RANKINGS = Table(
    "rankings",
    2,
    rank=(INT, "1 is first, within the pattern"),
    **_CITED,
    **_EXPRESSION,
    kind=(STRING, "idiom, svc, name, term or other"),
    **_columns(SCORES),
    **_MEASURED,
)
CHANGES = Table(
    "changes",
    1,
    change=(STRING, "entered, left or moved, since the release before this one"),
    **_CITED,
    **_EXPRESSION,
    rank=(INT, "the rank now"),
    previous_rank=(INT, "the rank then"),
)
