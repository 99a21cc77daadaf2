"""A block of parses to the occurrences of entries in it, as rows and as PARSEME's cupt."""

import gzip
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from idiom_spark.candidates.occurrences import listed_columns
from idiom_spark.candidates.relations import Relations
from idiom_spark.candidates.wording import Wording
from idiom_spark.candidates.words import find_words
from idiom_spark.config import Reading
from idiom_spark.corpus import conll
from idiom_spark.corpus.blocks import Block
from idiom_spark.corpus.sentences import owned_sentences
from idiom_spark.corpus.trees import Trees
from idiom_spark.dictionary.finder import Matches, all_tokens, as_listed, find, outermost
from idiom_spark.dictionary.lexicon import Lexicon, load_lexicon
from idiom_spark.dictionary.queries import Queries
from idiom_spark.dictionary.slots import REFLEXIVE
from idiom_spark.dictionary.tables import FOUND
from idiom_spark.dictionary.text import Text
from idiom_spark.execution.arrays import Array, expand, lists, offsets_by, pack, places, unpack

CUPT_HEADER = f"# global.columns = {' '.join(conll.COLUMNS)} PARSEME:MWE\n"
# A dictionary does not tell idioms from light-verb constructions, and PARSEME 1.1 has no category without a verb.
VERBAL, REFLEXIVE_VERB, VERBLESS = "VID", "IRV", "MWE"


def wording_of(trees: Trees, lexicon: Lexicon) -> Wording:
    return Wording(Relations(trees, find_words(trees, lexicon.language, False), lexicon.language))


def search_block(block: Block, queries: Queries, language: str, reading: Reading) -> Iterator[pa.RecordBatch]:
    lexicon = load_lexicon(language)
    parsed = conll.parse_block(block, lexicon.language, reading)
    if not (owned := owned_sentences(block, parsed)):
        return
    trees, text = parsed.trees, Text(wording_of(parsed.trees, lexicon), lexicon)
    matches = find(queries, text, owned)
    tokens, offsets = all_tokens(matches, queries, text)
    sentence, listed = trees.sentence[tokens[offsets[:-1]]], as_listed(matches, queries, text)
    shared, size = listed_columns(listed, text.wording), np.diff(listed.offsets)
    yield FOUND.batch(
        len(sentence),
        part=block.part.id,
        line=parsed.lines[sentence],
        entry=queries.entry[matches.query].strings(),
        variant=queries.variant.take(matches.query),
        word_ids=lists(pa.array(tokens - trees.offsets[trees.sentence[tokens]] + 1, pa.int32()), offsets),
        words=pack(trees.form[tokens].strings(), offsets, " "),
        length=np.diff(trees.offsets)[sentence],
        key=pc.if_else(size > 1, shared["key"], None),
        positions=shared["positions"],
        size=size,
        cupt=None,
    )
    cupt = as_cupt(block, parsed, tokens, offsets, categories_of(matches, queries))
    whole = {"part": block.part.id, "line": block.owned.start, "cupt": [gzip.compress(cupt.encode(), 1, mtime=0)]}
    yield FOUND.batch(1, **whole, **FOUND.null_but(*whole))


def as_cupt(block: Block, parsed: conll.Parsed, tokens: Array, offsets: Array, categories: pa.Array) -> str:
    """The block's own sentences, with these occurrences marked."""
    column = _annotations(tokens, offsets, categories, parsed.trees)
    return _cupt(conll.usual_lines(parsed), block.first, parsed, owned_sentences(block, parsed), column)


def categories_of(matches: Matches, queries: Queries) -> pa.Array:
    first = queries.offsets[matches.query]
    is_reflexive = queries.key.isin({REFLEXIVE})
    is_pair = np.diff(matches.offsets) == 2
    has_reflexive = is_pair & (is_reflexive[first] | is_reflexive[first + is_pair])
    return pa.array([VERBLESS, VERBAL, REFLEXIVE_VERB]).take(queries.is_verbal[matches.query] * (1 + has_reflexive))


def _annotations(tokens: Array, offsets: Array, categories: pa.Array, trees: Trees) -> pa.Array:
    """The column PARSEME:MWE. An occurrence whose words are all in another is left out."""
    kept = outermost(tokens, offsets)
    first, last = tokens[offsets[kept]], tokens[offsets[kept + 1] - 1]
    number = pa.array(1 + places(trees.sentence[first], first, last)).cast(pa.string())
    occurrence, item = expand(offsets[kept], offsets[kept + 1])
    opening = pc.binary_join_element_wise(number, categories.take(kept), ":")
    codes = pc.if_else(item == offsets[kept][occurrence], opening.take(occurrence), number.take(occurrence))
    order = np.lexsort((last[occurrence], first[occurrence], tokens[item]))
    column = pack(codes.take(order), offsets_by(tokens[item], len(trees)), ";")
    return pc.if_else(pc.equal(column, ""), "*", column)


def _cupt(lines: pa.Array, first_line: int, parsed: conll.Parsed, owned: range, column: pa.Array) -> str:
    """The owned sentences' own lines, cut or filled to ten columns, with the comments that cupt requires."""
    trees, starts = parsed.trees, parsed.lines - first_line
    is_word = pc.match_substring_regex(lines, r"^\d+\s*\t").to_numpy(zero_copy_only=False)
    last_word = np.flatnonzero(is_word)[np.cumsum(is_word)[starts] - is_word[starts] + np.diff(trees.offsets) - 1]
    sentence, line = expand(starts[owned], last_word[owned] + 1)
    cells, offsets = unpack(pc.binary_join_element_wise(lines.take(line), "_\t_\t_\t_\t_\t_\t_\t_", "\t"), "\t")
    _, cell = expand(offsets[:-1], offsets[:-1] + len(conll.COLUMNS))
    ten = pack(cells.take(cell), np.arange(len(line) + 1) * len(conll.COLUMNS), "\t")
    token = trees.offsets[owned.start] + np.cumsum(is_word[line]) - 1
    marks = column.take(pa.array(token, mask=~is_word[line])).fill_null("*")
    bodies = pack(pc.binary_join_element_wise(ten, marks, "\t"), offsets_by(sentence, len(owned)), "\n")

    space = pa.array(["", " "]).take(trees.space_after.astype(np.int8))
    texts = pc.utf8_rtrim(pack(pc.binary_join_element_wise(trees.surface.strings(), space, ""), trees.offsets, ""), " ")
    names = pc.coalesce(parsed.names, pa.array(parsed.lines).cast(pa.string()))
    own = slice(owned.start, owned.stop)
    pieces = "# source_sent_id = . . ", names[own], "\n# text = ", texts[own], "\n", bodies, "\n\n"
    return "".join(pc.binary_join_element_wise(*pieces, "").to_pylist())
