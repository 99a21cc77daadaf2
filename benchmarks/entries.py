"""The figures of docs/entries.md that need no Spark. Run it from the project's root: `python -m benchmarks.entries`."""

import argparse
import gzip
import random
from pathlib import Path

from idiom_spark.config import Reading
from idiom_spark.dictionary.analysis import entry_counts, entry_rows
from idiom_spark.dictionary.curve import curve_picture
from idiom_spark.dictionary.expansion import expand
from idiom_spark.dictionary.lexicon import load_lexicon
from idiom_spark.dictionary.reader import Source, Tagged, read_entries
from idiom_spark.dictionary.survey import survey_block
from idiom_spark.dictionary.tagger import Tagger, compared
from idiom_spark.lexicons.ding import VERB_MARKS
from tests.dictionary.support import blocks_of

SAMPLE, SEED = 200, 2003


def text_of(path: Path) -> str:
    return gzip.decompress(path.read_bytes()).decode()


def phrases_of(path: Path) -> list[Tagged]:
    rows = next(survey_block(next(blocks_of(text_of(path))), [], "de", Reading())).to_pylist()
    return [(tuple(row["phrase"].split("\t")), tuple(row["tags"].split())) for row in rows]


def classes(arguments: argparse.Namespace) -> None:
    """Ding's verb entries: how many get a class, and a random sample to judge."""
    german = load_lexicon("de")
    entries = read_entries(arguments.ding, Source(language="de"), german)
    verbs = [entry for entry in entries if VERB_MARKS & set((entry.marks or "").split())]
    rows = entry_rows(verbs, [expand(entry.text, german) for entry in verbs], Tagger(german))
    print(entry_counts(rows))
    by_entry = rows.to_pandas().fillna("").groupby("entry")
    for number, entry in enumerate(random.Random(SEED).sample(sorted(by_entry.groups), SAMPLE), start=1):
        own = by_entry.get_group(entry)
        variants = "; ".join(f"{row.variant} <{row.tags}>" for row in own.itertuples())
        print(number, entry, own["entry_class"].iloc[0] or own["reason"].iloc[0], variants, sep="\t")


def tagging(arguments: argparse.Namespace) -> None:
    """Trained on phrases of Europarl, and tested on those of a treebank that people tagged."""
    training = phrases_of(arguments.data / "europarl-de" / "de" / "part-1.conllu.gz")
    (treebank,) = (arguments.data / "ud-pud").glob("de*.conllu.gz")
    rows = compared(load_lexicon("de"), training, phrases_of(treebank), are_own=False)
    print(*rows, sep="\n")
    Path("docs/tagger.svg").write_text(curve_picture(rows), encoding="utf-8")


if __name__ == "__main__":
    figures = {each.__name__: each for each in (classes, tagging)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("figure", choices=figures)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--ding", type=Path, default=Path("/usr/share/trans/de-en"))
    given = parser.parse_args()
    figures[given.figure](given)
