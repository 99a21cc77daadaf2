"""A block of a file as paragraphs with their uses, whether it is plain text or parses."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from idiom_spark.classify.reading import is_wrapped
from idiom_spark.classify.search import Found, Occurrences, Search, occurrences_in
from idiom_spark.config import Reading
from idiom_spark.corpus import conll
from idiom_spark.corpus.lines import Block, Layout
from idiom_spark.corpus.sentences import owned_sentences
from idiom_spark.corpus.text import opening, utf8
from idiom_spark.dictionary.lexicon import load_lexicon
from idiom_spark.dictionary.search import as_cupt, categories_of, wording_of
from idiom_spark.dictionary.text import Text
from idiom_spark.execution.arrays import expand, offsets_of, pack
from idiom_spark.text.markup import blanked_tags

TEXT, PARSES = "text", "parses"
PARAGRAPH_LINES = 200  # a longer paragraph of wrapped lines is cut at each multiple of this
LAYOUTS = {TEXT: Layout(5 * PARAGRAPH_LINES), PARSES: Layout(60_000, conll.LAYOUT.margin)}
_PARSED_NAME = re.compile(r"\.(conll\w*|cupt)(\.gz|\.bz2)?$", re.IGNORECASE)
_WORD_LINE = re.compile(r"^1(-\d+)?(\t[^\t\n]*){7}", re.MULTILINE)


def role_of(name: str, start: str) -> str:
    """Whether a file is text or parses, by its name or its first lines."""
    return PARSES if _PARSED_NAME.search(name) or _WORD_LINE.search(start) else TEXT


@dataclass(frozen=True)
class Document:
    """Paragraphs, each with its first line. A parsed sentence is one."""

    lines: Sequence[int]
    paragraphs: Sequence[str]
    uses: list[Found]
    problems: dict[int, tuple[int, str]] = field(default_factory=dict)


def read_text(block: Block, search: Search, reading: Reading) -> Document:
    lines = utf8(block, TEXT, reading.encoding).decode().split("\n")[:-1]
    wrapped = is_wrapped(opening(block, TEXT, reading.encoding).splitlines())

    def paragraph_of(place: int) -> int | None:
        return (place // PARAGRAPH_LINES if wrapped else place) if lines[place].strip() else None

    groups = [list(places) for key, places in groupby(range(len(lines)), paragraph_of) if key is not None]
    paragraphs = [blanked_tags("\n".join(lines[own[0] : own[-1] + 1])) for own in groups]
    return Document([block.first + own[0] for own in groups], paragraphs, search.in_paragraphs(paragraphs))


@dataclass(frozen=True)
class ParsedBlock:
    block: Block
    parsed: conll.Parsed
    search: Search
    found: Occurrences

    @classmethod
    def of(cls, block: Block, search: Search, reading: Reading) -> "ParsedBlock":
        lexicon = load_lexicon(search.language)
        parsed = conll.parse_block(block, lexicon.language, reading)
        text = Text(wording_of(parsed.trees, lexicon), lexicon)
        return cls(block, parsed, search, occurrences_in(text, search.queries, owned_sentences(block, parsed)))

    def document(self) -> Document:
        """Its uses are in the order of `found`."""
        trees, owned = self.parsed.trees, owned_sentences(self.block, self.parsed)
        space = pa.array(["", " "]).take(trees.space_after.astype(np.int8))
        spaced = pc.binary_join_element_wise(trees.surface.strings(), space, "")
        texts = [text.rstrip() for text in pack(spaced, trees.offsets, "").to_pylist()[owned.start : owned.stop]]
        widths = trees.surface.lengths()
        starts = offsets_of(widths + trees.space_after)[:-1]
        starts -= starts[trees.offsets[trees.sentence]]
        # The words of a contraction share its first word's token.
        written = np.maximum.accumulate(np.where(widths > 0, np.arange(len(trees)), 0))
        uses = []
        for query, sentence, tokens in self.found:
            marks = tuple((int(starts[each]), int(starts[each] + widths[each])) for each in np.unique(written[tokens]))
            number = sentence - owned.start
            uses.append(Found(number, marks, self.search.queries.entry.at(query), (0, len(texts[number]))))
        problems = {line: each for line, each in self.parsed.problems.items() if line in self.block.owned}
        return Document(self.parsed.lines[owned].tolist(), texts, uses, problems)

    def cupt(self, kept: Sequence[int], categories: dict[str, str]) -> str:
        """The parses, with these of the uses marked."""
        if not owned_sentences(self.block, self.parsed):
            return ""
        index, queries, offsets = np.array(kept, np.int64), self.search.queries, self.found.offsets
        matches = self.found.matches.take(index)
        names = zip(queries.entry[matches.query].strings().to_pylist(), categories_of(matches, queries), strict=True)
        own = pa.array([categories.get(name) or guess.as_py() for name, guess in names], pa.string())
        tokens = self.found.tokens[expand(offsets[index], offsets[index + 1])[1]]
        return as_cupt(self.block, self.parsed, tokens, offsets_of(np.diff(offsets)[index]), own)
