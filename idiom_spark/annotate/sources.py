"""The expressions to look for: those of a list, a sheet, a cupt file or a release."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import pandas as pd

from idiom_spark.classify.reading import MAX_TEXT_MEGABYTES
from idiom_spark.dictionary import cupt, reader
from idiom_spark.dictionary.lexicon import load_lexicon
from idiom_spark.dictionary.queries import variants_of
from idiom_spark.dictionary.slots import Variant
from idiom_spark.errors import ConfigError, InputError
from idiom_spark.results import Results, open_results
from idiom_spark.store import sheet_reader
from idiom_spark.store.published import open_release
from idiom_spark.text.codes import same_language
from idiom_spark.text.identification import guess_language
from idiom_spark.text.languages import language_codes

Source = str | Path | Results | Iterable[str]

IDIOM = "idiom"
TRANSLATIONS_SHOWN = 3  # in each language
GLOSSES = ("translation", "translations", "meaning", "definition", "gloss")
# What a labelled sheet or a review says of a row that is not to be looked for.
REFUSALS = ("other", "o", "rejected")


@dataclass(frozen=True)
class Expressions:
    variants: list[Variant]
    translations: dict[str, str] = field(default_factory=dict)
    categories: dict[str, str] = field(default_factory=dict)  # PARSEME's, where the source tells them
    unjudged: frozenset[str] = frozenset()  # these are no idioms, and have no literal use to tell apart
    unread: Sequence[str] = ()  # entries whose shorthand gave no words

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(each.entry for each in self.variants))


def language_of(source: Source) -> str | None:
    """The language of a release. Other sources do not say."""
    if isinstance(source, str | Path) and Path(source).is_dir():
        source = _results(Path(source))
    return source.release.language if isinstance(source, Results) else None


def read_source(source: Source, language: str, kinds: Sequence[str] = (IDIOM,), encoding: str = "utf-8") -> Expressions:
    """`kinds` chooses among a release's expressions. Those that a reviewer accepted are always taken."""
    if (own := language_of(source)) and not same_language(own, language):
        raise ConfigError(f"the expressions are in `{own}` and the text in `{language}`. Name another release.")
    if isinstance(source, Results):
        return _of_release(source, language, kinds)
    if not isinstance(source, str | Path):
        return _listed(source, language)
    if (path := Path(source)).is_dir():
        return _of_release(_results(path), language, kinds)
    if cupt.is_cupt(path.name):
        return _of_cupt(path, language, encoding)
    if reader.is_table(path, encoding):
        return _of_sheet(path, language, encoding)
    entries = reader.read_entries(path, reader.Source(language=language, encoding=encoding), load_lexicon(language))
    return _listed((entry.text for entry in entries), language)


def guessed_language(source: Source, text: str) -> str:
    return language_of(source) or guess_language(text.split("\n"))


def _listed(names: Iterable[str], language: str, translations: dict[str, str] | None = None) -> Expressions:
    lexicon = load_lexicon(language)
    variants = {name: list(variants_of(name, lexicon)) for name in dict.fromkeys(names)}
    unread = [name for name, own in variants.items() if not own]
    return Expressions([each for own in variants.values() for each in own], translations or {}, unread=unread)


def _results(folder: Path) -> Results:
    """A dictionary that was read without a corpus has no ranking, by which `open_results` would find it."""
    if (folder / "dictionary" / "latest").exists() and not (folder / "rank").exists():
        return Results(open_release(folder, "dictionary"))
    return open_results(folder)


def _of_release(results: Results, language: str, kinds: Sequence[str]) -> Expressions:
    if "entries" in results.tables:
        return _listed(results.table("entries", ["entry"])["entry"], language)
    has_kinds = results.manifest.get("job", "rank") == "rank"
    rows = pd.concat([results.entries(kind=kinds if has_kinds else ()), results.entries(review="accepted")])
    if rows.empty:
        raise InputError(
            f"{results.release.folder} has no expression of the kind {' or '.join(kinds)}. "
            "Take others too, as with --set kinds=idiom,svc."
        )
    translations, kind_of = dict[str, str](), dict[str, str]()
    codes = {name: name.removeprefix("translations_") for name in rows if name.startswith("translations_")}
    for row in rows.drop_duplicates("expression").to_dict("records"):
        lists = {code: row[name] for name, code in codes.items() if isinstance(row[name], list) and row[name]}
        own = (f"{code}: {' / '.join(each[:TRANSLATIONS_SHOWN])}" for code, each in lists.items())
        translations[row["expression"]], kind_of[row["expression"]] = "; ".join(own), row.get("kind")
    return replace(
        _listed(translations, language, translations),
        categories={name: "LVC.full" for name, kind in kind_of.items() if kind == "svc"},
        unjudged=frozenset(name for name, kind in kind_of.items() if kind in ("svc", "name", "term")),
    )


def _of_sheet(path: Path, language: str, encoding: str) -> Expressions:
    # `export` writes translations_en, and people write `en`, `English` or `meaning`.
    codes = {name: code for name, code in language_codes().items() if code != language and name != "id"}
    columns = dict.fromkeys(GLOSSES, "") | {f"translations_{code}": f"{code}: " for code in codes.values()}
    columns |= {name: f"{code}: " for name, code in codes.items()}
    translations: dict[str, str] = {}
    for row in sheet_reader.read_table(path, [reader.COLUMNS], [*columns, "label", "review"], encoding):
        name = next(filter(None, map(row.cells.get, reader.COLUMNS)), None)
        if name and not any(row.cells.get(each, "").lower() in REFUSALS for each in ("label", "review")):
            own = [columns[column] + cell for column, cell in row.cells.items() if cell and column in columns]
            translations[name] = translations.get(name) or "; ".join(own)
    if not translations:
        raise InputError(f"{path} has no expression under its header that is not labelled `other`.")
    return _listed(translations, language, translations)


def _of_cupt(path: Path, language: str, encoding: str) -> Expressions:
    marked = list(cupt.read_marked(sheet_reader.read_lines(path, encoding, MAX_TEXT_MEGABYTES), str(path)))
    if not marked:
        raise InputError(f"{path} marks no expression in its column PARSEME:MWE. Name a file that does, or a list.")
    variants, categories = cupt.marked_variants(marked, load_lexicon(language))
    unjudged = frozenset(name for name, category in categories.items() if not category.endswith("ID"))
    return Expressions(variants, {}, categories, unjudged)
