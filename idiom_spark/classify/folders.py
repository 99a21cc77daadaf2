"""Uses as in Aharodnik, Feldman and Peng (2018): a file for each, as `<idiom>/<I or L>/n.txt`, with XML beside it."""

import re
import shutil
import unicodedata
import zipfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path, PurePosixPath
from xml.etree import ElementTree
from xml.sax.saxutils import escape, quoteattr

from anyascii import anyascii
from rapidfuzz import fuzz, process

from idiom_spark.classify.uses import IDIOMATIC, LITERAL, Use
from idiom_spark.errors import ConfigError, IdiomSparkError, InputError
from idiom_spark.store.sheet_reader import MAX_MEGABYTES, MAX_ROWS, decode
from idiom_spark.store.writing import draft_name
from idiom_spark.text.markup import without_markup
from idiom_spark.text.tokens import WORD

FOLDERS = {IDIOMATIC: "I", LITERAL: "L"}
LABEL_OF = {name: label for label, name in FOLDERS.items()}
NAMING_TEXTS = 20
MIN_LIKENESS = 70  # percent, between a folder's name and a wording
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def read_folders(path: Path, encoding: str = "utf-8") -> list[Use]:
    """The uses in a folder or zip file. Of a text and its XML, the XML counts. `I` or `L` gives the label."""
    files = dict(_entries(path))
    uses, names = [], defaultdict(list)
    for name, data in sorted(files.items(), key=lambda entry: re.sub(r"\d+", lambda n: n[0].zfill(12), str(entry[0]))):
        place, label = path / name, LABEL_OF[name.parent.name.upper()]
        if name.suffix.lower() == ".xml":
            uses.append(replace(_from_xml(data, place, str(name)), label=label))
        elif name.with_suffix(".xml") not in files:
            text = unicodedata.normalize("NFC", without_markup(decode(data, place, encoding))).strip()
            uses.append(Use(str(name), name.parent.parent.name or path.resolve().stem, text, (), label))
            names[uses[-1].expression].append(len(uses) - 1)
    if not uses:
        raise InputError(f"{path} has no files like `<idiom>/I/1.txt` or `<idiom>/L/1.txt`.")
    for folder, numbers in names.items():
        expression = named_by(folder, [uses[number].text for number in numbers[:: len(numbers) // NAMING_TEXTS + 1]])
        for number in numbers:
            uses[number] = replace(uses[number], expression=expression)
    return uses


def _entries(path: Path) -> Iterator[tuple[PurePosixPath, bytes]]:
    def is_entry(name: PurePosixPath) -> bool:
        is_hidden = any(part.startswith((".", "__MACOSX")) for part in name.parts)
        return not is_hidden and name.suffix.lower() in (".txt", ".xml") and name.parent.name.upper() in LABEL_OF

    def check(sizes: list[int]) -> None:
        if len(sizes) > 2 * MAX_ROWS or sum(sizes) > 2 * MAX_MEGABYTES * 10**6:
            raise InputError(f"{path} is over the limit of {2 * MAX_ROWS:,} files or {2 * MAX_MEGABYTES} MB. Split it.")

    try:
        if path.is_dir():
            found = [name for file in path.rglob("*") if is_entry(name := PurePosixPath(file.relative_to(path)))]
            check([(path / name).stat().st_size for name in found])
            yield from ((name, (path / name).read_bytes()) for name in found)
            return
        with zipfile.ZipFile(path) as archive:
            members = [member for member in archive.infolist() if is_entry(PurePosixPath(member.filename))]
            check([member.file_size for member in members])
            yield from ((PurePosixPath(member.filename), archive.read(member)) for member in members)
    except (OSError, zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise InputError(f"{path} cannot be read: {getattr(error, 'strerror', None) or error}.") from None


def named_by(folder: str, texts: Sequence[str]) -> str:
    """The wording in the texts that a folder is named after: `svoju_golovu` and `svoyu_golovu` are `свою голову`."""

    def latin(text: str) -> str:
        return re.sub("[^a-z]", "", anyascii(text).lower()).replace("j", "y").replace("kh", "h")

    size, likeness = len(WORD.findall(folder)), dict[str, float]()
    for text in texts:
        words = WORD.findall(text)
        spelt = list(map(latin, words))
        runs = [slice(start, start + n) for n in range(max(size, 1), size + 3) for start in range(len(words) - n + 1)]
        wordings = ["".join(spelt[run]) for run in runs]
        if best := process.extractOne(latin(folder), wordings, scorer=fuzz.ratio, score_cutoff=MIN_LIKENESS):
            likeness[" ".join(words[runs[best[2]]])] = best[1]
    plain = " ".join(WORD.findall(unicodedata.normalize("NFC", folder))) or folder
    best_wording = max(sorted(likeness, reverse=True), key=likeness.__getitem__, default=plain)
    # A name in the texts' own script is the citation form itself.
    return best_wording if plain.isascii() and not re.search("[a-zA-Z]", best_wording) else plain


def _from_xml(data: bytes, place: Path, name: str) -> Use:
    try:
        entry = ElementTree.fromstring(data)
    except ElementTree.ParseError as error:
        raise InputError(f"{place}: not XML ({error}). Mend it, or delete it to use the text file.") from None
    if not entry.get("expression") or entry.find("p") is None:
        raise InputError(f'{place}: expected <entry expression="…"> with <p> in it. Delete it to use the text file.')
    text, marks = "", []
    for paragraph in entry.iter("p"):
        text += ("\n" if text else "") + (paragraph.text or "")
        for word in paragraph:
            marks.append((len(text), len(text := text + "".join(word.itertext()))))
            text += word.tail or ""
    return Use(entry.get("id") or name, entry.attrib["expression"], text, tuple(marks))


def xml_text(text: str) -> str:
    return escape(_NOT_XML.sub(" ", text))


def xml_attribute(text: str) -> str:
    return quoteattr(_NOT_XML.sub(" ", text))


def file_names(expressions: Sequence[str]) -> dict[str, str]:
    """A name for each expression that is safe in a path, and distinct where the disk ignores case."""
    names, taken = {}, Counter[str]()
    for expression in sorted(set(expressions)):
        name = "_".join(WORD.findall(expression))[:60] or "expression"
        taken[name.casefold()] += 1
        names[expression] = name if taken[name.casefold()] == 1 else f"{name}-{taken[name.casefold()]}"
    return names


def check_empty(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise ConfigError(f"{folder} exists and may hold someone's labels. Choose a new or empty folder.")


@contextmanager
def whole_folder(folder: Path) -> Iterator[Path]:
    """A folder to fill. Its content appears in `folder`, which must be new or empty, once the block has succeeded."""
    check_empty(folder)
    # An existing folder may be a mount point or the shell's, so it is filled and not replaced.
    draft = (folder if folder.exists() else folder.parent) / draft_name()
    try:
        draft.mkdir(parents=True)
        yield draft
        if draft.parent == folder:
            for entry in list(draft.iterdir()):
                entry.rename(folder / entry.name)
        else:
            draft.rename(folder)
    except OSError as error:
        raise IdiomSparkError(f"{folder} cannot be written: {error.strerror}. Choose another place.") from error
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def write_folders(uses: Sequence[Use], folder: Path) -> int:
    """Write the uses that are labelled idiomatic or literal, and say how many those are."""
    names, numbers = file_names([use.expression for use in uses]), Counter[Path]()
    with whole_folder(folder) as draft:
        for use in (use for use in uses if use.label in FOLDERS):
            place = draft / names[use.expression] / FOLDERS[use.label]
            place.mkdir(parents=True, exist_ok=True)
            numbers[place] += 1
            paragraphs = "".join(f"<p>{each}</p>\n" for each in use.tagged("idiom", xml_text).split("\n"))
            attributes = f'id={xml_attribute(use.id)} expression={xml_attribute(use.expression)} label="{place.name}"'
            xml = f'<?xml version="1.0" encoding="UTF-8"?>\n<entry {attributes}>\n{paragraphs}</entry>\n'
            (place / f"{numbers[place]}.txt").write_text(use.text + "\n", encoding="utf-8")
            (place / f"{numbers[place]}.xml").write_text(xml, encoding="utf-8")
    return numbers.total()
