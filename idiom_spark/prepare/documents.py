"""Running text, plain or with Europarl's markup: split into sentences, and aligned with its translation."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

import pyarrow as pa

from idiom_spark.corpus.blocks import Block, Layout
from idiom_spark.corpus.parts import Part
from idiom_spark.errors import InputError
from idiom_spark.prepare.beads import Bead, Sentence, align_sentences
from idiom_spark.prepare.lines import lines_in, require_languages
from idiom_spark.prepare.segments import Segment, batch_of, id_prefix
from idiom_spark.prepare.sentences import cleaned, split_sentences
from idiom_spark.prepare.shapes import Shape, plain
from idiom_spark.prepare.tables import CHUNK, DOCUMENT, PARAGRAPH
from idiom_spark.text.codes import base_language
from idiom_spark.text.markup import without_markup

# A document and its translation must meet in one block.
LAYOUT = Layout(lines=200_000)
MAX_WRAPPED_WIDTH = 130
MAX_JOINED = 2  # `rank` finds the parses of no more sentences on a line

_PARAGRAPH, _SPEECH, _CHAPTER = 1, 2, 3
_OPENS = (0, PARAGRAPH, PARAGRAPH, DOCUMENT)
_TAG = re.compile(r'</?(CHAPTER|SPEAKER|P)\b(?: ID="?([\w-]+))?[^>]*>?', re.IGNORECASE)
_SPOKEN_IN = re.compile(r"^(?:[-–.] )*|\((?:BG|CS|DA|DE|EL|EN|ES|ET|FI|FR|GA|HU|IT|LT|LV|MT|NL|PL|PT|RO|SK|SL|SV)\) ?")
_SENTENCE_END = re.compile(r"[.!?:…。！？؟]\W{0,2}$")


def read_documents(block: Block) -> Iterator[pa.RecordBatch]:
    shape: Shape = block.part.settings
    if "target" in block.data and block.first > 1:
        raise InputError(
            f"{block.part.name} or its translation has more than {LAYOUT.lines:,} lines. Split both into smaller "
            'documents at the same places, or drop `format = "documents"` if they are line-parallel.'
        )
    sources = _sentences(block, "source", shape.source_language)
    targets = _sentences(block, "target", shape.language) if shape.language else []
    require_languages(block, [each.text for each in sources], [each.text for each in targets])
    segments = list(_placed(sources, block))
    if shape.language:
        for bead in align_sentences(sources, targets):
            segments += _pair_up(bead, segments, sources, targets, block.part)
    yield from (batch_of(segments[start : start + CHUNK]) for start in range(0, len(segments), CHUNK))


def _sentences(block: Block, role: str, language: str) -> list[Sentence]:
    lines = lines_in(block, role)
    if block.part.settings.kind == "europarl":  # which has soft hyphens where real ones were meant
        paragraphs = _speeches([cleaned(line.replace("\u00ad", "-")) for line in lines], language)
    else:  # a comment or a script may span lines
        paragraphs = _paragraphs(list(map(cleaned, without_markup("\n".join(lines)).split("\n"))))
    return [
        Sentence(text, block.first + paragraph.line, *((paragraph.level, paragraph.mark) if index == 0 else ()))
        for paragraph in paragraphs
        for index, text in enumerate(split_sentences(paragraph.text, language))
    ]


def _speeches(lines: list[str], language: str) -> Iterator[Sentence]:
    """Each line between the tags is a paragraph. Notes on the spoken language, as `(DE)`, are left out."""
    level, mark, is_english = _PARAGRAPH, "", base_language(language) == "en"
    for index, line in enumerate(lines):
        if tag := _TAG.match(line):
            opened = {"CHAPTER": _CHAPTER, "SPEAKER": _SPEECH}.get(tag[1].upper(), _PARAGRAPH)
            if opened >= max(level, _SPEECH):
                level, mark = opened, f"{opened} {(tag[2] or '').lstrip('0')}"
        if text := _SPOKEN_IN.sub("", plain(line[tag.end() if tag else 0 :])).strip():
            yield Sentence(re.sub(r"(?<=\w)' s\b", "'s", text) if is_english else text, index, level, mark)
            level, mark = _PARAGRAPH, ""


def _paragraphs(lines: list[str]) -> Iterator[Sentence]:
    """Each line is a paragraph, unless the lines are wrapped: then blank lines divide them."""
    filled = [line for line in lines if line]
    is_narrow = sum(len(line) > MAX_WRAPPED_WIDTH for line in filled) <= len(filled) // 50
    followed = [line for line, after in pairwise(lines) if line and after]
    is_wrapped = is_narrow and 2 * sum(not _SENTENCE_END.search(line) for line in followed) > len(followed)
    held: list[str] = []
    for index, line in enumerate([*lines, ""]):
        if held and not (line and is_wrapped):
            yield Sentence(" ".join(held), index - len(held), _PARAGRAPH)
            held = []
        held += [line] if line else []


def _placed(sentences: Sequence[Sentence], block: Block) -> Iterator[Segment]:
    """The sentences as segments in chunks. These depend on the source alone, so all its translations share them."""
    prefix, chunk, size, number = id_prefix(block.part.name), block.first, 0, 0
    for position, sentence in enumerate(sentences):
        if size >= (CHUNK if sentence.level else 2 * CHUNK):
            chunk, size = chunk + 1, 0
        size, number = size + 1, 1 if sentence.level else number + 1
        opens = DOCUMENT if (block.first, position) == (1, 0) else _OPENS[sentence.level]
        name = f"{prefix}{sentence.line}.{number}"
        yield Segment(block.part.settings.part, chunk, position, sentence.line, name, opens, sentence.text)


def _pair_up(
    bead: Bead, segments: list[Segment], sources: list[Sentence], targets: list[Sentence], part: Part
) -> list[Segment]:
    """Note the bead at its first source sentence, or give segments for target sentences that have none."""
    if not bead.source:
        unmatched = (targets[index] for index in bead.target)
        return [
            Segment(part.settings.part, 0, 0, each.line, target=each.text, dropped="unaligned") for each in unmatched
        ]
    if not bead.target:
        for index in bead.source:
            segments[index].source, segments[index].dropped = sources[index].text, "unaligned"
        return []
    first, last = segments[bead.source[0]], segments[bead.source[-1]]
    first.source = " ".join(sources[index].text for index in bead.source)
    first.target = " ".join(targets[index].text for index in bead.target)
    first.target_name = f"{id_prefix(part.inputs['target'].name)}{targets[bead.target[0]].line}"
    if not bead.is_sure or len(bead.source) > MAX_JOINED or first.chunk != last.chunk:
        first.dropped = "unaligned"
    return []
