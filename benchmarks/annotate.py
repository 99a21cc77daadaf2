"""The figures of docs/annotate.md: python -m benchmarks.annotate DATA [finding] [speed]"""

import argparse
import gzip
import resource
import subprocess
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

from idiom_spark.dictionary.cupt import read_marked
from idiom_spark.dictionary.lexicon import load_lexicon
from idiom_spark.dictionary.reader import Source, read_entries

WORDS, EXPRESSIONS = 2000, 10_000


def parseme(data: Path) -> dict[str, Path]:
    return {"de": data / "gold/parseme-de-dev.cupt.gz"} | {
        path.name[:2]: path for path in sorted(data.glob("gold/parseme/*.cupt.gz"))
    }


def lines_of(path: Path) -> list[str]:
    return gzip.decompress(path.read_bytes()).decode().split("\n")


def annotate(file: Path, source: Path, language: str, out: Path, *more: str) -> None:
    words = ["annotate", file, "--expressions", source, "--language", language, "--out", out, *more]
    subprocess.run([sys.executable, "-m", "idiom_spark", *words], check=True, capture_output=True)


def scores(gold: set, found: set) -> tuple[float, float, float]:
    right = len(gold & found)
    return right / len(found), right / len(gold), 2 * right / (len(gold) + len(found))


def uses_in(lines: list[str], categories: tuple[str, ...] = ("",), step: int = 1) -> set:
    marked = (each for each in read_marked(lines, "") if each.category.startswith(categories))
    return {(each.sentence, *(word.id for word in each.words)) for each in marked if each.sentence % step == step - 1}


def finding(arguments: argparse.Namespace, folder: Path) -> None:
    """Each file with its own expressions. The finder was developed on the odd sentences, so the even are a test."""
    print("language", "precision", "recall", "F1", "F1 of even", "VID and LVC of even", "F1 after judging", sep="\t")
    table = []
    for language, path in parseme(arguments.data).items():
        found = {}
        for judge in ("false", "true"):
            annotate(path, path, language, folder / language, "--set", f"judge={judge}")
            found[judge] = (folder / language / "annotate/latest/annotated.cupt").read_text("utf-8").split("\n")
        gold = lines_of(path)
        row = [*scores(uses_in(gold), uses_in(found["false"]))]
        row += [scores(uses_in(gold, own, 2), uses_in(found["false"], own, 2))[2] for own in (("",), ("VID", "LVC"))]
        table.append([*row, scores(uses_in(gold), uses_in(found["true"]))[2]])
        print(language, *(f"{each:.3f}" for each in table[-1]), sep="\t", flush=True)
    print("mean", *(f"{sum(column) / len(column):.3f}" for column in zip(*table, strict=True)), sep="\t")


def speed(arguments: argparse.Namespace, folder: Path) -> None:
    """PARSEME's text against Ding's verb entries, and against Wiktionary's idioms filled up with Ding's terms."""
    for language in ("de", "en"):
        entries = read_entries(arguments.ding, Source(language=language), load_lexicon(language))
        names = [each.text for each in entries if language == "en" or "v" in (each.marks or "")]
        idioms = (arguments.data / "gold/idioms-en.txt").read_text("utf-8").splitlines() if language == "en" else []
        (folder / "list.txt").write_text("\n".join([*idioms, *names][:EXPRESSIONS]), "utf-8")
        sentences = (line[9:] for line in lines_of(parseme(arguments.data)[language]) if line.startswith("# text = "))
        words = " ".join(f"{each}\n" for each in islice(sentences, WORDS)).split(" ")[:WORDS]
        (folder / "text.txt").write_text(" ".join(words), "utf-8")
        for number, more in enumerate(([], ["--set", "parser=none"], ["--set", "parser=none", "--set", "judge=false"])):
            start, before = time.monotonic(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
            annotate(folder / "text.txt", folder / "list.txt", language, folder / f"{language}{number}", *more)
            used = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
            print(language, *more[1::2], f"{time.monotonic() - start:.1f} s, {used:.1f} s of CPU time", flush=True)


if __name__ == "__main__":
    figures = {each.__name__: each for each in (finding, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of real corpora")
    parser.add_argument("figures", nargs="*", default=figures)
    parser.add_argument("--ding", type=Path, default=Path("/usr/share/trans/de-en"))
    given = parser.parse_args()
    for name in given.figures:
        with tempfile.TemporaryDirectory() as scratch:
            figures[name](given, Path(scratch))
