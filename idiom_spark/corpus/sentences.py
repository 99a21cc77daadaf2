"""Trees to the rows of the sentences table, with the ids that alignments join on."""

import re
from collections import Counter
from collections.abc import Hashable
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from idiom_spark.corpus import conll
from idiom_spark.corpus.blocks import Block
from idiom_spark.corpus.conll import Parsed
from idiom_spark.corpus.sampling import check_language
from idiom_spark.corpus.text import letters_of, prefix_ids_of
from idiom_spark.execution.arrays import Array, Coded, hashes, lists, offsets_by, pack, pack_records
from idiom_spark.schemas import SENTENCES
from idiom_spark.schemas.packed import ALIAS, SEPARATOR, TOKEN_RECORD, View
from idiom_spark.schemas.table import Table
from idiom_spark.text.languages.schemes import CLASS_OF_TAG, load_schemes

MIN_WORDS_IF_CUT = 60
MAX_WIDTH = 2**15 - 1
SAMPLED_BYTES = 6000
_TAG_AND_LABEL = re.compile(
    r"^\d+\t[^\t\n]*\t([^\t\n]*)\t([^\t\n]*\t[^\t\n]*)\t[^\t\n]*\t\d+\t([^\t\n]*)", re.MULTILINE
)


def _kind_of_parses(block: Block) -> Hashable:
    """The label scheme and whether there are lemmas, if the file opens with usual columns and known tags."""
    opening = block.data["parses"][:SAMPLED_BYTES].decode("latin-1")
    if "global.columns" in opening or not (words := _TAG_AND_LABEL.findall(opening)):
        return None
    lemmas, tags, labels = zip(*words, strict=True)
    if CLASS_OF_TAG.keys().isdisjoint("\t".join(set(tags)).split("\t")):
        return None
    counts = Counter(labels).items()
    known = {
        name: sum(n for label, n in counts if scheme.knows(label.lower())) for name, scheme in load_schemes().items()
    }
    best = max(known, key=known.__getitem__)
    return (best, set(lemmas) != {"_"}) if known[best] >= conll.MIN_KNOWN_LABELS * len(labels) else None


# The divider is a malformed sentence, so that the last one of a file has no neighbour in the next.
PARSES_LAYOUT = replace(conll.LAYOUT, kind=_kind_of_parses, divider=b"\n-\n\n")


def check_parses(block: Block, parsed: Parsed, language: str) -> None:
    """Refuse a file whose sentences are in another language."""
    if block.first == 1:
        offsets = parsed.trees.offsets
        check_language(block, "parses", pack(parsed.trees.form.strings(), offsets, " "), language)


def owned_sentences(block: Block, parsed: Parsed) -> range:
    return range(*np.searchsorted(parsed.lines, [block.owned.start, block.owned.stop]).tolist())


def sentence_rows(
    block: Block, parsed: Parsed, words: Coded, verb: Array, nodes: Array | None, occurrences: pa.Array
) -> pa.RecordBatch:
    """The sentences that the block owns. `verb` leads from each separated particle to its verb, and is 0 elsewhere."""
    trees, offsets = parsed.trees, parsed.trees.offsets
    surface = letters_of(trees.surface)
    has_contractions = bool(trees.surface.isin({""}).any())
    word_letters = letters_of(trees.form) if has_contractions else surface

    tokens = np.empty(len(trees), TOKEN_RECORD)
    tokens["width"] = np.minimum(word_letters.lengths(), MAX_WIDTH)
    tokens["surface_width"] = np.where(trees.surface.isin({""}), -1, np.minimum(surface.lengths(), MAX_WIDTH))
    tokens["verb"] = verb

    written = pack(surface.strings(), offsets, "")
    by_words = pack(word_letters.strings(), offsets, "") if has_contractions else written
    plain = trees.surface.dictionary
    spaced = pa.concat_arrays([plain, pc.binary_join_element_wise(plain, "", " ")])
    text = pack(spaced.take(trees.surface.codes + len(plain) * trees.space_after), offsets, SEPARATOR)
    packed_words, packed_tokens = pack(words.strings(), offsets, SEPARATOR), pack_records(tokens, offsets)
    sentence_id = hashes(written)
    fields = (occurrences.values.field(name).cast(pa.string()) for name in ("key", "positions", "inner"))
    found = pack(pc.binary_join_element_wise(*fields, SEPARATOR), occurrences.offsets.to_numpy(), "\n")
    packed_nodes = None if nodes is None else pack_records(nodes, offsets)
    analysis = hashes(packed_tokens) ^ (0 if packed_nodes is None else hashes(packed_nodes))
    owned = owned_sentences(block, parsed)
    rows = SENTENCES.batch(
        len(written),
        part=block.part.id,
        line=parsed.lines,
        problem=None,
        sentence_id=sentence_id,
        parse_id=hashes(pc.binary_join_element_wise(text, packed_words, found, "\n")) ^ analysis,
        aliases=_aliases(written, by_words, sentence_id, parsed),
        name=parsed.names,
        opens=parsed.opens,
        text=text,
        words=packed_words,
        tokens=packed_tokens,
        nodes=packed_nodes,
        occurrences=occurrences,
    )
    return rows[owned.start : owned.stop]


def problem_rows(block: Block, parsed: Parsed, table: Table) -> pa.RecordBatch:
    """A row of `table` for each malformed sentence that the block owns."""
    owned = [problem for start, problem in parsed.problems.items() if start in block.owned]
    columns = {"part": block.part.id, "line": [line for line, _ in owned], "problem": [cause for _, cause in owned]}
    return table.batch(len(owned), **columns, **table.null_but(*columns))


def _aliases(written: pa.Array, by_words: pa.Array, sentence_id: Array, parsed: Parsed) -> pa.Array:
    """A line may hold the words in place of the surface tokens, the next sentence too, or only a beginning."""
    differs = pc.not_equal(written, by_words).to_numpy(zero_copy_only=False)
    is_long = np.diff(parsed.trees.offsets) >= MIN_WORDS_IF_CUT
    found = []
    for view, texts, new in ((View.SURFACE, written, np.ones_like(differs)), (View.WORDS, by_words, differs)):
        alone = np.flatnonzero(new & (view == View.WORDS))
        cut = np.flatnonzero(new & is_long)
        joined = np.flatnonzero(parsed.has_next & (new | np.roll(new, -1)))
        both = pc.binary_join_element_wise(texts.take(joined), texts.take(joined + 1), "")
        found += [
            (alone, hashes(texts.take(alone)), view, np.zeros_like(alone)),
            (cut, prefix_ids_of(texts.take(cut)), view, np.zeros_like(cut)),
            (joined, hashes(both), view, pc.utf8_length(texts.take(joined)).to_numpy() + 1),
        ]
    sentence = np.concatenate([index for index, *_ in found])
    order = np.argsort(sentence, kind="stable")
    ids = np.concatenate([ids for _, ids, _, _ in found])[order]
    views = np.concatenate([np.full(len(index), view) for index, _, view, _ in found])[order]
    before = np.concatenate([before for *_, before in found])[order] - 1  # -1 where there is no second sentence
    next_id = pa.array(np.roll(sentence_id, -1)[sentence[order]], mask=before < 0)
    columns = [pa.array(ids), pa.array(views, pa.int8()), next_id, pa.array(before, pa.int32())]
    return lists(pa.StructArray.from_arrays(columns, fields=list(ALIAS)), offsets_by(sentence, len(written)))
