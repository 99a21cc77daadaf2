"""Why the ranking lacks an expression: what the corpus holds of it, and what the settings let through."""

import re
from operator import itemgetter
from typing import NamedTuple

import pyarrow as pa
import regex

from idiom_spark.text.citations import contractions
from idiom_spark.text.languages import Language
from idiom_spark.text.lemmas import forms_of, is_infinitive, lemma_of
from idiom_spark.text.lookup import Index, rows_at
from idiom_spark.text.tokens import WORD
from idiom_spark.text.typed import function_words, helper_words, telling_words, tidy, without
from idiom_spark.text.word_index import Words
from idiom_spark.workbench.catalogue import Catalogue
from idiom_spark.workbench.concordance import has_concordance
from idiom_spark.workbench.rows import KEY, TEXT, WHOLE, Row, query, read, scan

SHOWN_SENTENCES = 5
MAX_WORDS = 8
MAX_COMPARED = 1_000
SHORTEST_VERB = 3
UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]")


class Miss(NamedTuple):
    reason: str
    sentences: list[Row]  # a few that have its words, with the columns of `examples`


def explain_miss(catalogue: Catalogue, text: str) -> Miss:
    release, language, text = catalogue.release, catalogue.language, tidy(text)
    settings = release.manifest["settings"]
    section = next((name for name in ("candidates", "ngrams") if name in settings), "candidates")
    chosen = settings.get(section, {})
    least = chosen.get("min_frequency", 1)
    threshold = f"An expression is ranked only if it occurs {least} times or more (`{section}.min_frequency`)."
    limits = [f"`{section}.{name}`" for name in ("patterns", "verbs", "top") if chosen.get(name)]
    limited = f"The settings limit the ranking by {' and '.join(limits)}." if limits else ""
    history = _left(catalogue, text)

    def said(*sentences: str) -> str:
        return " ".join(filter(None, [history, *sentences]))

    words = [word for word in telling_words(text, language) if WORD.fullmatch(word)]
    if not words:
        return Miss("", [])
    if not has_concordance(release):
        unknown = "This release holds no sentences that would tell whether that is the cause." * (least > 1)
        return Miss(said(threshold * (least > 1), unknown, limited), [])
    telling = (telling_words(without(" ".join(words), helper_words(language)), language) or words)[:MAX_WORDS]
    if language.particle_prefix and len(telling) > 1 and telling[-1] in function_words(language):
        telling.pop()  # a particle, which may be joined to its verb
    quoted = " and ".join(filter(None, [", ".join(f"“{word}”" for word in telling[:-1]), f"“{telling[-1]}”"]))
    count, sentences = _sentences_with(catalogue, telling)
    sentence = f"{language.names[0].title()} sentence" if language.names else "source sentence"
    found = f"{count:,} sentence{' has' if count == 1 else 's have'} {quoted}, in some form."
    if not count:
        return Miss(said(f"No {sentence} of the corpus has {quoted}{' together' * (len(telling) > 1)}."), [])
    if len(words) == 1:
        return Miss(said(found, "A single word is no expression."), sentences)
    if count < least:
        return Miss(said(f"Only {found}", threshold), sentences)
    unmatched = (
        f"But they did not form a candidate in {least} or more of them: there they belong to other phrases, "
        "or no pattern fits their parse."
    )
    return Miss(said(found, _overlap(catalogue, text) or limited or unmatched), sentences)


def _overlap(catalogue: Catalogue, text: str) -> str:
    """Whether the ranking has its words within a longer expression, or some of them as a shorter one."""
    index, language = catalogue.index, catalogue.language
    if len(longer := index.containing(text)[0]):
        row = max(rows_at(index.ranking, longer[:MAX_COMPARED]).to_pylist(), key=itemgetter("frequency"))
        return f"The ranking has these words only within other expressions, such as “{row['expression']}”."
    typed = Words(pa.chunked_array([[text]]), language)
    for row in rows_at(index.ranking, index.near(text)).to_pylist():
        if typed.containing(row["lemmas"])[0].any():
            return f"The ranking has only a part of it: “{row['expression']}”."
    return ""


def _left(catalogue: Catalogue, text: str) -> str:
    columns = {"change": TEXT, "expression": TEXT, "previous_rank": WHOLE, **KEY}
    left = read(catalogue.release, "changes", columns, change=pa.array(["left"]))
    left = left.append_column("frequency", pa.repeat(0, len(left)))
    for number in Index(left, catalogue.language).same(text)[:1]:
        row = left.slice(number, 1).to_pylist()[0]
        return f"The release before this one had it, as number {row['previous_rank']:,} of {row['pattern']}."
    return ""


def _sentences_with(catalogue: Catalogue, words: list[str]) -> tuple[int, list[Row]]:
    """How many source sentences have a form of each word, and the shortest few."""
    release, language = catalogue.release, catalogue.language
    stems = [_stems(word, language) for word in words]
    known = forms_of(frozenset(stem for own in stems for stem in own), language.code)
    forms = [{form.lower() for stem in own for form in known[stem]} for own in stems]
    for contracted, parts in contractions(language).items():
        forms = [own | {contracted} if own & {*map(str.lower, parts)} else own for own in forms]
    # Texts may have ß or ss, and a script without spaces has no word boundaries.
    choices = [
        "|".join(re.sub("ß|ss", "(?:ß|ss)", each) for each in sorted(own) if WORD.fullmatch(each)) for own in forms
    ]
    edge = r"[^\pL\pN]" * (not UNSPACED.search("".join(words)))
    # The plain alternatives are quick to look for, and spare most sentences the slower test.
    tests = [f"(?i){each}" for each in choices] + [f"(?i)(?:^|{edge})(?:{each})(?:$|{edge})" for each in choices]
    rows = query(
        f"""SELECT text AS source, file, line, count(*) OVER () AS total FROM {scan(release, "sentences")}
        WHERE language = ? AND {" AND ".join(["regexp_matches(text, ?)"] * len(tests))}
        ORDER BY length(text), id LIMIT {SHOWN_SENTENCES}""",
        [release.language, *tests],
    ).to_pylist()
    wanted = {language.fold(form) for own in forms for form in own}
    for row in rows:
        spans = (word.span() for word in WORD.finditer(row["source"]) if language.fold(word[0]) in wanted)
        row["source_marks"] = " ".join(f"{start}-{end}" for start, end in spans)
    return rows[0]["total"] if rows else 0, rows


def _stems(word: str, language: Language) -> set[str]:
    """The word and its possible lemmas. A particle may stand apart, so `abgeben` also has `geben`."""
    code = language.code
    spellings = {each for own in (word, word.lower(), word.capitalize()) for each in (own, own.replace("ss", "ß"))}
    stems = {word, *(lemma_of(each, code) for each in spellings)}
    if language.particle_prefix:
        for stem in [each for each in stems if each.islower()]:
            cuts = (cut for cut in range(2, len(stem) - SHORTEST_VERB + 1) if stem[:cut] in language.closed_words)
            stems |= {stem[cut:] for cut in cuts if is_infinitive(stem[cut:], code)}
    return stems
