"""Why an expression scored as it did, in plain words.

A signal's contribution comes from its rank among other expressions, so it bears out a comparison and nothing more.
Whatever is said outright is read from the expression's own raw value.
"""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa

from idiom_spark.config import Ranking
from idiom_spark.store.published import Release
from idiom_spark.workbench.legend import MEASURES
from idiom_spark.workbench.rows import KEY, REAL, TEXT, WHOLE, Row, beside, columns_of, ordered, rows_of

ORDINARY_Z = 0.25
NOTABLE_DOUBT = 0.3
FEW_OCCURRENCES = 20
TERM = pa.schema({"id": WHOLE, "score": TEXT, "signal": TEXT, "value": REAL, "contribution": REAL, "reading": TEXT})

FACTS = {
    "literal_share": "{:.0%} of its content words are translated as they usually are",
    "unlinked_share": "{:.0%} of its words are linked to no word of the translation",
    "one_word_share": "{:.0%} of its uses are translated by one word",
    "pda": "{:.0%} of its words' links go to their commonest translations",
    "definite_share": "{:.0%} of its uses have a definite article",
    "head_partners": "its head word is seen with {:,.0f} different partners",
    "repetition": "{:.0%} of its sentences begin alike",
    "borrowed_share": "{:.0%} of its uses are part of a more frequent expression",
    "frequency": "it occurs {:,.0f} times",
}
YES_OR_NO = {"deverbal_noun": ("its noun is related to no verb of the corpus", "its noun is related to a verb")}
_ATTRACT = ("its words attract each other {}", "more", "less")
_EVIDENCE = ("the evidence that its words belong together is {}", "stronger", "weaker")
_SCATTER = ("its words' translations vary {}", "more", "less")
# A comparison, and its word where the signal's standard score is high and where it is low.
COMPARISONS = {
    **dict.fromkeys(("log_likelihood", "chi_squared", "t_score"), _EVIDENCE),
    **dict.fromkeys(("pmi", "dice", "log_dice", "salience", "initial_rank"), _ATTRACT),
    **dict.fromkeys(("entropy", "entropy_no_link_one", "entropy_no_link_many", "entropy_corrected"), _SCATTER),
    "head_dependence": ("the rest of it is tied to its head word {} closely", "more", "less"),
    "surprisal": ("its words' translations are {} surprising", "more", "less"),
    "noun_surprisal": ("its noun's translations are {} surprising", "more", "less"),
    "string_similarity": ("its translation looks {} like those of its words", "less", "more"),
    "syntactic_fixedness": ("its syntax departs {} from its pattern's", "more", "less"),
    "variant_entropy": ("its form varies {}", "less", "more"),
    "modifiability": ("its noun is modified {} freely", "less", "more"),
    "head_idiomaticity": ("its verb's other expressions are translated {} literally", "less", "more"),
    "lexical_fixedness": ("its words are {} to replace by similar ones", "harder", "easier"),
    "compositionality": ("its contexts are {} like those of its words", "less", "more"),
    "neighbour_overlap": ("it shares {} neighbours with its words", "fewer", "more"),
}


def reasons(release: Release, chosen: pa.Table) -> pa.Table:
    """The terms of each sum, largest first: the contributions to a `score` add up to it."""
    settings = _settings(release)
    cues = [name for name in columns_of(release, "idiom_signals") if name not in KEY]
    sums = {
        "idiom_score": ("idiom_signals", dict.fromkeys(cues, 1.0)),
        "score": ("signals", settings.get("weights", {})),
        "figurativeness": ("signals", {} if cues else settings.get("figurative_weights", {})),
    }
    terms = [TERM.empty_table()]
    for score, (table, weights) in sums.items():
        if not weights:
            continue
        rows = rows_of(release, table, chosen, **dict.fromkeys(weights, REAL))
        for signal, weight in weights.items():
            term = rows[signal].fill_null(0.0).to_numpy()
            is_measured = signal in chosen.column_names
            values = chosen[signal].take(rows["id"]).cast(REAL) if is_measured else pa.nulls(len(rows), REAL)
            ranks = term.tolist() if table == "signals" else [None] * len(rows)
            readings = [
                _reading(signal, value, z) if is_measured else _meaning(signal)
                for value, z in zip(values.to_pylist(), ranks, strict=True)
            ]
            names = pa.repeat(score, len(rows)), pa.repeat(signal, len(rows))
            columns = [rows["id"].cast(WHOLE), *names, values, weight * term, pa.array(readings, TEXT)]
            terms.append(pa.table(columns, schema=TERM))
    found = pa.concat_tables(terms)
    place = np.array([[*sums].index(score) for score in found["score"].to_pylist()], np.int8)
    return ordered(found.append_column("sum", [place]), "id", "sum", "-contribution", "signal").drop_columns("sum")


def _reading(signal: str, value: float | None, z: float | None) -> str:
    if value is None or math.isnan(value):
        return f"not measured: {_meaning(signal)}"
    if signal in FACTS:
        return FACTS[signal].format(value).replace(" 1 different partners", " one partner")
    if signal in YES_OR_NO:
        return YES_OR_NO[signal][value > 0]
    if z is None or signal not in COMPARISONS:
        return _meaning(signal)
    if abs(z) < ORDINARY_Z:
        return f"counts as about average: {_meaning(signal)}"
    sentence, high, low = COMPARISONS[signal]
    return f"{sentence.format(high if z > 0 else low)} than usual"


def _meaning(signal: str) -> str:
    return MEASURES[signal].comment if signal in MEASURES else signal.replace("_", " ")


def _settings(release: Release) -> dict[str, Any]:
    return Ranking().model_dump() | release.manifest["settings"].get("ranking", {})


def notes(release: Release, chosen: pa.Table) -> pa.Table:
    """Sentences on how each expression got its kind, and on what held its score back."""
    if "legend" in release.manifest:  # the job's ranking has no kinds, and explains itself
        own = beside(release, "rankings", chosen, note=TEXT)["note"].to_pylist()
        found = [{"id": number, "note": note} for number, note in enumerate(own) if note]
    else:
        settings = None if columns_of(release, "idiom_signals") else _settings(release)
        names = ["ranked_kind", "score", "figurativeness", "idiom_score", "frequency", "repetition", "borrowed_share"]
        rows = enumerate(chosen.select([name for name in names if name in chosen.column_names]).to_pylist())
        found = [
            {"id": number, "note": note}
            for number, row in rows
            if row["score"] is not None
            for note in (*(_thresholds(row, settings) if settings else ()), *_doubts(row))
        ]
    return pa.Table.from_pylist(found, pa.schema({"id": WHOLE, "note": TEXT}))


def _thresholds(row: Row, settings: dict[str, Any]) -> Iterator[str]:
    """For a release whose kinds follow from `score` and `figurativeness`."""
    scores, figurative = f"its score reaches {settings['min_score']:g}", f"{settings['min_figurativeness']:g}"
    if row["ranked_kind"] == "idiom":
        yield f"Counted as an idiom: {scores} and its figurativeness reaches {figurative}."
    elif row["ranked_kind"] == "svc":
        yield f"Counted as a support-verb construction: {scores}, but its figurativeness is below {figurative}."
    elif row["score"] >= settings["min_score"]:
        yield f"Not counted as an idiom: {scores}, but its figurativeness is below {figurative}."
    else:
        yield f"Not counted as idiomatic: its score is below {settings['min_score']:g}."
    if row["idiom_score"] is not None:
        yield "Its idiom score is its figurativeness plus a third of its score."


def _doubts(row: Row) -> Iterator[str]:
    if (share := row.get("repetition") or 0) >= NOTABLE_DOUBT:
        yield f"Its good signs count less: {share:.0%} of its sentences begin alike, as boilerplate does."
    if (share := row.get("borrowed_share") or 0) >= NOTABLE_DOUBT:
        yield f"Its good signs count less: {share:.0%} of its occurrences are part of a more frequent expression."
    if row["frequency"] < FEW_OCCURRENCES:
        yield "It is rare in this corpus, so most signs are drawn towards the average."
