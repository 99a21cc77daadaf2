"""The uses of expressions in running text: it is cut into sentences, perhaps parsed, and handed to the finder."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path

import numpy as np

from idiom_spark.classify.sentences import Sentence, sentences_of
from idiom_spark.classify.uses import Span
from idiom_spark.config import Reading
from idiom_spark.corpus import conll
from idiom_spark.corpus.lines import Block
from idiom_spark.corpus.parts import Input, Part
from idiom_spark.dictionary.finder import Matches, all_tokens, find, outermost
from idiom_spark.dictionary.lexicon import Lexicon, load_lexicon
from idiom_spark.dictionary.plain_text import PlainText
from idiom_spark.dictionary.queries import Queries, queries_of, variants_of
from idiom_spark.dictionary.search import wording_of
from idiom_spark.dictionary.slots import Role, Variant, without_clitics
from idiom_spark.dictionary.text import Text
from idiom_spark.dictionary.units import Units
from idiom_spark.errors import ConfigError
from idiom_spark.execution.arrays import Array, expand, offsets_of
from idiom_spark.execution.shipping import Shipped
from idiom_spark.prepare import parsing
from idiom_spark.prepare.models import Model, find_model
from idiom_spark.store.files import File
from idiom_spark.text import tokens as tokeniser
from idiom_spark.text.languages.schemes import load_schemes
from idiom_spark.text.lemmas import has_dictionary

NO_PARSER = "none"
# Parsers often go wrong on idioms. So many words with a noun are the expression if they stand as its words would.
SURE_WORDS = 3


@dataclass(frozen=True)
class Occurrences:
    """Each occurrence's query and sentence, and its tokens in order."""

    matches: Matches
    sentence: Array
    tokens: Array
    offsets: Array

    def __iter__(self) -> Iterator[tuple[int, int, Array]]:
        for number, (query, sentence) in enumerate(zip(self.matches.query, self.sentence, strict=True)):
            yield int(query), int(sentence), self.tokens[self.offsets[number] : self.offsets[number + 1]]


@dataclass(frozen=True)
class Found:
    """A use. Its spans count from the start of its paragraph."""

    paragraph: int
    marks: tuple[Span, ...]
    expression: str
    sentence: Span


def choose_parser(parser: str | None, language: str) -> Model | None:
    """The parser that is named, or else the language's usual one if it is installed."""
    if parser == NO_PARSER:
        return None
    if not find_spec("spacy"):
        if parser:
            raise ConfigError('a parser needs spaCy. Install it with `pip install ".[prepare]"`.')
        return None
    try:
        return find_model(parser, language, Path())
    except ConfigError:
        if parser:
            raise
        return None


def occurrences_in(text: Units, queries: Queries, wanted: range, inner: bool = False) -> Occurrences:
    """The occurrences in the wanted sentences. Those inside a longer one are left out, unless `inner` asks for them."""
    matches = find(queries, text, wanted)
    tokens, offsets = all_tokens(matches, queries, text)
    kept = np.arange(len(matches.query)) if inner else outermost(tokens, offsets)
    _, index = expand(offsets[kept], offsets[kept + 1])
    sentence = text.sentence[matches.units[matches.offsets[kept]]]
    return Occurrences(matches.take(kept), sentence, tokens[index], offsets_of(np.diff(offsets)[kept]))


@dataclass(frozen=True)
class Search:
    """Finds expressions in text. `parser` is a spaCy model's name or folder."""

    queries: Queries
    language: str
    parser: Shipped | None = None

    @classmethod
    def of(cls, variants: Iterable[Variant], language: str, parser: Model | None = None) -> "Search":
        shipped = Shipped(str(parser.folder or parser.name)) if parser else None
        return cls(queries_of(variants, load_lexicon(language)), language, shipped)

    @classmethod
    def for_expressions(cls, expressions: Iterable[str], language: str, parser: Model | None = None) -> "Search":
        lexicon = load_lexicon(language)
        return cls.of((each for entry in expressions for each in variants_of(entry, lexicon)), language, parser)

    @cached_property
    def _entries(self) -> list[str]:
        return self.queries.entry.strings().to_pylist()

    def in_paragraphs(self, paragraphs: Sequence[str], inner: bool = False, lenient: bool = False) -> list[Found]:
        """The uses in the order of the text."""
        lexicon = load_lexicon(self.language)
        sentences = [each for number, text in enumerate(paragraphs) for each in sentences_of(number, text, lexicon)]
        if not sentences:
            return []
        forms = [_tokens(each.text, lexicon) for each in sentences]
        plain = PlainText(forms, lexicon, lenient)
        found = list(self._uses(sentences, forms, plain, inner, SURE_WORDS if self.parser else 1))
        if self.parser:
            # Parsing is dear, and most sentences have no word of a short list.
            kept = np.unique(plain.sentence[plain.readings(self.queries.anchors()) % plain.size])
            chosen = [sentences[number] for number in kept] if has_dictionary(self.language) else sentences
            parsed = list(self._uses(*_parsed(chosen, self.parser.path(), lexicon), inner, 1)) if chosen else []
            found = _merged(parsed, found, inner)
        return sorted(found, key=lambda each: (each.paragraph, each.marks, each.expression))

    def _uses(
        self, sentences: list[Sentence], forms: list[list[str]], text: Units, inner: bool, fewest_words: int
    ) -> Iterator[Found]:
        starts, sizes = offsets_of(np.array(list(map(len, forms)))), np.diff(self.queries.offsets)
        is_wanted = (sizes >= fewest_words) & (self.queries.has_role(Role.NOUN) | (fewest_words == 1))
        for query, number, tokens in occurrences_in(text, self.queries, range(len(sentences)), inner):
            if is_wanted[query]:
                sentence = sentences[number]
                spans = sentence.spans_of(forms[number])
                marks = tuple(spans[token - starts[number]] for token in tokens)
                yield Found(sentence.paragraph, marks, self._entries[query], sentence.span)


def _merged(parsed: list[Found], plain: list[Found], inner: bool) -> list[Found]:
    """The parse's uses, and the others that it has neither for the same expression nor inside a longer one."""
    by_paragraph: dict[int, list[Found]] = defaultdict(list)
    for use in parsed:
        by_paragraph[use.paragraph].append(use)
    for use in plain:
        marks, others = set(use.marks), by_paragraph[use.paragraph]
        is_known = any(each.expression == use.expression and marks.intersection(each.marks) for each in others)
        if not is_known and (inner or not any(marks.issubset(each.marks) for each in others)):
            others[:] = [*(each for each in others if inner or not marks.issuperset(each.marks)), use]
    return [use for own in by_paragraph.values() for use in own]


def _tokens(sentence: str, lexicon: Lexicon) -> list[str]:
    if not lexicon.language.spaces:
        return [character for character in sentence if not character.isspace()]
    return [word for token in tokeniser.tokens(sentence) for word in without_clitics(token, lexicon)]


def _parsed(sentences: list[Sentence], model: str, lexicon: Lexicon) -> tuple[list[Sentence], list[list[str]], Text]:
    """The sentences that gave a sound tree, their tokens, and the trees."""
    parses = parsing.parse([each.text for each in sentences], parsing.load_model(model), lexicon.language.code)
    first_lines = 1 + offsets_of(np.array([each.count("\n") + 2 for each in parses]))
    part = Part({"parses": Input(f"the parses of {model}", File(model, 0, 0), "")}, None)
    block = Block(part, 1, range(1, first_lines[-1]), {"parses": "".join(f"{each}\n\n" for each in parses).encode()})
    parsed = conll.parse_block(block, lexicon.language, Reading(labels=_scheme_of(model)))
    forms, offsets = parsed.trees.form.strings().to_pylist(), parsed.trees.offsets
    return (
        [sentences[number] for number in np.searchsorted(first_lines, parsed.lines)],
        [forms[start:stop] for start, stop in pairwise(offsets)],
        Text(wording_of(parsed.trees, lexicon), lexicon),
    )


@cache
def _scheme_of(model: str) -> str:
    """A short text has too few labels to tell its scheme by, so those of the model do."""
    labels = parsing.load_model(model).meta["labels"].get("parser", ())
    known = {name: sum(scheme.knows(label.lower()) for label in labels) for name, scheme in load_schemes().items()}
    return max(known, key=known.__getitem__) if labels else "auto"


def locate(expression: str, texts: Sequence[str], language: str) -> list[tuple[Span, ...]]:
    """In each text, the one use that it was chosen for: the tightest, and of several the one nearest to the middle."""
    search, marks = Search.for_expressions([expression], language), list[tuple[Span, ...]]([()] * len(texts))
    in_any_order = replace(search.queries, is_free=np.ones(len(search.queries), bool))
    for lenient, queries in ((False, search.queries), (True, in_any_order)):
        lacking = [number for number, own in enumerate(marks) if not own]
        found = Search(queries, language).in_paragraphs([texts[number] for number in lacking], lenient=lenient)
        for use in sorted(found, key=lambda use: _looseness(use, texts[lacking[use.paragraph]]), reverse=True):
            marks[lacking[use.paragraph]] = use.marks
    return marks


def _looseness(use: Found, text: str) -> tuple[int, int]:
    start, end = use.marks[0][0], use.marks[-1][1]
    return len(tokeniser.WORD.findall(text, start, end)) - len(use.marks), abs(2 * start - len(text))
