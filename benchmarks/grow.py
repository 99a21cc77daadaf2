"""python benchmarks/grow.py CONFIG COPIES FOLDER: a larger corpus, for measuring speed and nothing else.

Every sentence of copy 7 ends in the word `k7`, so that no two copies share a sentence.
"""

import gzip
import re
import sys
import tomllib
from pathlib import Path

# For each kind of file: where the extra word goes, and how it is written there.
MARKS = {
    "parses": (
        r"(?m)^(\d+)\t.*\n(?=\n|\Z)",
        lambda last, word: f"{last[0]}{int(last[1]) + 1}\t{word}\t{word}\tX\tXY\t_\t1\tdep\t_\t_\n",
    ),
    "source": (r"(?m)^.+$", lambda line, word: f"{line[0]} {word}"),
    "giza": (r"(?m)^NULL \(\{.*$", lambda line, word: f"{line[0]} {word} ({{ }})"),
}
FILE_SETTINGS = ("source", "target", "links", "giza")


def copy_files(origin: Path, patterns: str | list[str], role: str, copies: int, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    listed = [patterns] if isinstance(patterns, str) else patterns
    for number, path in enumerate(path for pattern in listed for path in sorted(origin.glob(pattern))):
        text = (gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()).decode()
        if role in MARKS:
            place, mark = MARKS[role]
            text = re.sub(place, lambda found: mark(found, "\0"), text)  # noqa: B023
        for copy in range(copies):
            packed = gzip.compress(text.replace("\0", f"k{copy}").encode(), compresslevel=1)
            (folder / f"copy-{copy:03}.{number}.{role}.gz").write_bytes(packed)


def main(path: Path, copies: int, folder: Path) -> None:
    config = tomllib.loads(path.read_text(encoding="utf-8"))
    copy_files(path.parent, config["parses"], "parses", copies, folder / "parses")
    lines = [f'language = "{config["language"]}"', 'parses = ["parses/*.gz"]', "candidates.min_frequency = 10"]
    for alignment in config["alignments"]:
        language = alignment["language"]
        lines += ["[[alignments]]", f'language = "{language}"']
        for role in (role for role in FILE_SETTINGS if role in alignment):
            copy_files(path.parent, alignment[role], role, copies, folder / language)
            lines.append(f'{role} = "{language}/*.{role}.gz"')
    (folder / "corpus.toml").write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), Path(sys.argv[3]))
