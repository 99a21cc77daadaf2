"""Every stored table, declared once. Raise a table's version when its columns or their meaning change."""

from collections.abc import Mapping

import pyarrow as pa

from idiom_spark.config.signals import (
    ASSOCIATION,
    DOUBTS,
    FIXEDNESS,
    LEXICAL,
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
    1,
    **_PLACE,
    sentence_id=(LONG, "hash of the letters as written"),
    parse_id=(LONG, "hash of the analysis, which picks one of several parses of the same letters"),
    aliases=(pa.list_(ALIAS), "the other ids that an aligned line may have"),
    name=(STRING, "the file's own `sent_id`"),
    opens=(BYTE, "2 after `# newdoc`, 1 after `# newpar`, and else 0"),
    text=(STRING, "packed: each word as written, with the space after it"),
    words=(STRING, "packed words"),
    tokens=(BINARY, "a TOKEN_RECORD per word"),
    occurrences=(pa.list_(OCCURRENCE), "the matches of all patterns"),
)
SENTENCE_BLOCKS = SENTENCES.in_blocks(
    "part",
    "problem",
    problem_line=(LONG, "where the problem is; a malformed sentence is a row of its own, without cells"),
    usages=(BINARY, "a cell with the key, wording and sentence opening of each occurrence"),
    forms=(BINARY, "a cell that counts each word of an occurrence with each of its forms"),
    variant_counts=(pa.list_(pa.struct([("pattern", STRING), ("variant", SHORT), ("count", LONG)])), "occurrences"),
)
PAIRS = Table(
    "pairs",
    1,
    **_PLACE,
    hints=(BYTE, "bits for the mistakes that would explain the problem"),
    alignment=(LONG, "hash of the alignment's settings"),
    reverse=(BOOLEAN, "the row only brings the reverse links of another row"),
    name=(STRING, "the file's own id for the pair"),
    sentence_id=(LONG, "hash of the source's letters"),
    target_id=(LONG, "hash of the target's letters, for a sample"),
    widths=(BINARY, "a WIDTH_RECORD per source token: its letters"),
    target=(STRING, "the target's tokens, separated by spaces"),
    links=(BINARY, "a LINK_RECORD per link"),
    reverse_links=(BINARY, "the same for the other direction, where both are needed"),
)
PAIR_BLOCKS = PAIRS.in_blocks(
    "part",
    "problem",
    "hints",
    "alignment",
    "reverse",
    problem_line=SENTENCE_BLOCKS.columns["problem_line"],
    lowest_index=(INT, "the lowest position in any link"),
    linked=(LONG, "how many of the pairs have a link"),
)
JOINED = Table(
    "joined",
    1,
    part=_PLACE["part"],
    parse_part=(LONG, "a part that holds parses of this part's pairs; null in the row of a pair that found none"),
    joined=(LONG, "how many pairs found their parse there"),
    fingerprint=(LONG, "a hash of which pairs found which parses"),
    line=(LONG, "the line of the pair that found no parse"),
    sentence_id=(LONG, "the id that it has"),
)
MATCHES = Table(
    "matches",
    1,
    part=_PLACE["part"],
    line=_PLACE["line"],
    sentence_id=(LONG, "the parse that the pair joins, where its own id finds none; two rows if it spans two"),
    view=(BYTE, "a View"),
    shift=(INT, "the letters of the line before this parse"),
)
ALIGNED_OCCURRENCES = Table(
    "links",
    1,
    language=(STRING, "the target language"),
    key=(STRING, "the expression, in the parser's lemmas"),
    key_id=(LONG, "hash of the key"),
    inner=(BYTE, "as in OCCURRENCE"),
    targets=(STRING, "packed: for each word, its lowercased target tokens, separated by spaces"),
    target_count=(SHORT, "how many target tokens are linked to any of the words"),
    passage=(STRING, "the linked target tokens, each after a MARK, with two on each side; GAP stands for the rest"),
    positions=(LONG, "as in OCCURRENCE"),
    parse_id=(LONG, "the parse"),
    part=(LONG, "the pair's part"),
    line=(LONG, "the pair's line"),
)
LINKS = ALIGNED_OCCURRENCES.in_blocks(
    "language", counts=(BINARY, "a cell that counts each language, word and translation, which is empty for no link")
)
SENTENCE_TALLIES = Table(
    "sentence_tallies",
    1,
    wordings=(BINARY, "a cell that counts the occurrences by their key and wording"),
    openings=(BINARY, "a cell that counts them by their key and their sentence's first words"),
    forms=SENTENCE_BLOCKS.columns["forms"],
)
LINK_TALLIES = Table(
    "link_tallies",
    1,
    counts=LINKS.columns["counts"],
    renderings=(BINARY, "a cell that counts the aligned occurrences by their key and what they are linked to"),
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
).in_files()
_EXPRESSION = {
    "pattern": (STRING, "NP-V, PP-V, A-N, N-N, V-Prt or a pattern of the config"),
    "lemmas": (STRING, "the lemmas in citation order; with `pattern`, the key of an expression"),
}
_LANGUAGE = {"language": (STRING, "the target language")}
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
).in_files()
VARIANT = pa.struct(list(VARIANTS.arrow)[len(_EXPRESSION) :])
_TYPE = {
    "id": (LONG, "hash of the pattern and the lemmas"),
    **_EXPRESSION,
    "keys": (pa.list_(STRING), "the keys that repair to this expression"),
    "words": (pa.list_(STRING), "the repaired words"),
    "head": (STRING, "the pattern's root word"),
    "dependent": (STRING, "the other words, packed"),
    "frequency": (LONG, "occurrences in the parses, repeated sentences included"),
}
_PROFILE = {**_CITED, **_CANONICAL, **_columns(FIXEDNESS), "repetition": _DOUBTS["repetition"]}
TYPES = Table(
    "types",
    1,
    **_TYPE,
    is_one_word=(BOOLEAN, "every occurrence has a word that is only a part of a token's lemma"),
    **_PROFILE,
    partner_id=(LONG, "the expression that most often shares the verb; like the profile, only for frequent types"),
    partner_share=(DOUBLE, "the share of the occurrences in which it does"),
    variants=(pa.list_(VARIANT), "rows of VARIANTS"),
).in_files()
CANDIDATES = Table(
    "candidates",
    1,
    **_TYPE,
    **_PROFILE,
    borrowed_share=_DOUBTS["borrowed_share"],
    **_columns(ASSOCIATION),
    **_columns(LEXICAL),
    variants=TYPES.columns["variants"],
).in_files()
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
).in_files()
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
).in_files()


ALIGNMENT_SCORES = Table(
    "alignment_scores",
    1,
    **_EXPRESSION,
    **_LANGUAGE,
    aligned=(LONG, "occurrences in aligned pairs"),
    **_columns(TRANSLATION),
).in_files()
VECTOR_SCORES = Table("vector_scores", 1, **_EXPRESSION, **_columns(VECTORS))
_MEASURED = {
    "frequency": TYPES.columns["frequency"],
    "aligned": (LONG, "occurrences in aligned pairs, over all languages"),
    **_columns(SIGNALS),
    **_DOUBTS,
    **_CANONICAL,
}
STANDARD = "standard_"
MEASUREMENTS = Table(
    "measurements",
    1,
    **_CITED,
    **_EXPRESSION,
    **_MEASURED,
    **{STANDARD + name: (DOUBLE, "as in STANDARD_SIGNALS") for name in SIGNALS},
).in_files()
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
).in_files()
RANKINGS = Table(
    "rankings",
    1,
    rank=(INT, "1 is first, within the pattern"),
    **_CITED,
    **_EXPRESSION,
    kind=(STRING, "idiom, svc or other"),
    **_columns(SCORES),
    **_MEASURED,
).in_files()
CHANGES = Table(
    "changes",
    1,
    change=(STRING, "entered, left or moved, since the release before this one"),
    **_CITED,
    **_EXPRESSION,
    rank=(INT, "the rank now"),
    previous_rank=(INT, "the rank then"),
).in_files()
