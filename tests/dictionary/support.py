"""The job's steps without Spark."""

import gzip
from collections import defaultdict

import pyarrow as pa

from idiom_spark.config import Reading
from idiom_spark.corpus import conll
from idiom_spark.dictionary.analysis import entry_rows
from idiom_spark.dictionary.expansion import expand
from idiom_spark.dictionary.lexicon import load_lexicon
from idiom_spark.dictionary.queries import queries_of, stored_variants
from idiom_spark.dictionary.reader import Entry
from idiom_spark.dictionary.search import search_block
from idiom_spark.dictionary.tables import FOUND
from idiom_spark.dictionary.tagger import Tagger
from tests.support import _blocks


def analysed(*texts, language="de", tagger=None):
    lexicon = load_lexicon(language)
    entries = [Entry(text, line) for line, text in enumerate(texts, start=1)]
    return entry_rows(entries, [expand(text, lexicon) for text in texts], tagger or Tagger(lexicon))


def blocks_of(parses, layout=conll.LAYOUT):
    return _blocks(layout, None, {"parses": parses})


def searched(texts, parses, language="de", layout=conll.LAYOUT):
    """The occurrences, and the cupt."""
    queries = queries_of(stored_variants(analysed(*texts, language=language)), load_lexicon(language))
    batches = [
        each for block in blocks_of(parses, layout) for each in search_block(block, queries, language, Reading())
    ]
    rows = pa.Table.from_batches(batches, FOUND.arrow).to_pylist()
    cupt = gzip.decompress(b"".join(row["cupt"] for row in rows if row["cupt"])).decode()
    return [row for row in rows if row["entry"]], cupt


def sentences_of(cupt):
    return [sentence for sentence in cupt.split("\n\n") if sentence.strip()]


def expressions_of(sentence):
    """The category, word ids and lemmas of each expression that a cupt sentence marks."""
    category, words = {}, defaultdict(list)
    for cells in (line.split("\t") for line in sentence.split("\n") if line[0] != "#"):
        for code in cells[10].split(";") if cells[10] not in "*_" else ():
            number, _, name = code.partition(":")
            category.setdefault(number, name)
            words[number].append((int(cells[0]), cells[2]))
    return [(category[number], *zip(*each, strict=True)) for number, each in words.items()]


def refound(sentences, order=lambda lemmas: lemmas):
    """Gold and found idioms and light-verb constructions, given the gold ones as a list of lemmas."""
    gold = {
        (index, ids): " ".join(order(lemmas))
        for index, sentence in enumerate(sentences)
        for category, ids, lemmas in expressions_of(sentence)
        if category.startswith(("VID", "LVC"))
    }
    _, cupt = searched(sorted(set(gold.values())), "\n\n".join(sentences) + "\n")
    found = {
        (index, ids): " ".join(lemmas)
        for index, sentence in enumerate(sentences_of(cupt))
        for _, ids, lemmas in expressions_of(sentence)
    }
    return gold, found


def f1(gold, found):
    return 2 * len(gold.keys() & found.keys()) / (len(gold) + len(found))
