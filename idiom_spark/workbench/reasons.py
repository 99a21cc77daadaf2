"""Why an expression scored as it did, in plain words."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa

from idiom_spark.config import Ranking
from idiom_spark.store.published import Release
from idiom_spark.workbench.rows import REAL, TEXT, WHOLE, ordered, rows_of

ORDINARY_Z = 0.25
NOTABLE_DOUBT = 0.3
FEW_OCCURRENCES = 20

KINDS = {"idiom": "idiom", "svc": "support-verb construction", "other": "other"}

_ASSOCIATED = ("its words attract each other", "its words attract each other little")
_SURE = ("its words meet far too often for chance", "the evidence that its words belong together is weak")
_SCATTERED = ("its words are translated in many different ways", "its words are always translated alike")
PLAIN_READING = ("more like an idiom than most", "less like an idiom than most")
# What a signal says when its standard score is high, and when it is low.
READINGS = {
    **dict.fromkeys(("log_likelihood", "chi_squared", "t_score"), _SURE),
    **dict.fromkeys(("pmi", "dice", "log_dice", "salience", "initial_rank"), _ASSOCIATED),
    "head_dependence": ("the rest of it occurs with few other heads", "the rest of it occurs with many other heads"),
    **dict.fromkeys(("entropy", "entropy_no_link_one", "entropy_no_link_many", "entropy_corrected"), _SCATTERED),
    "pda": ("its words seldom get their commonest translations", "its words mostly get their commonest translations"),
    "surprisal": ("its words are translated unlike anywhere else", "its words are translated as they are elsewhere"),
    "noun_surprisal": ("its noun is translated unlike anywhere else", "its noun is translated as it is elsewhere"),
    "unlinked_share": ("its words often have no counterpart", "its words usually have a counterpart"),
    "one_word_share": ("it is often translated by one word", "it is seldom translated by one word"),
    "string_similarity": ("its translation looks unlike its parts'", "its translation looks like its parts'"),
    "literal_share": ("it is seldom translated word for word", "it is often translated word for word"),
    "syntactic_fixedness": ("it prefers an unusual syntactic form", "it takes the usual syntactic forms"),
    "variant_entropy": ("it keeps to one syntactic form", "it varies its syntactic form"),
    "modifiability": ("its noun is seldom modified", "its noun is freely modified"),
    "definite_share": ("its noun tends to have the definite article", "its noun seldom has the definite article"),
    "head_partners": ("its head takes few partners", "its head takes many partners, as a support verb does"),
    "deverbal_noun": ("its noun is not related to a verb", "its noun is related to a verb"),
    "head_idiomaticity": ("its verb forms other idiomatic expressions", "its verb's other uses are literal"),
    "lexical_fixedness": ("similar words cannot replace its own", "similar words can replace its own"),
    "compositionality": ("it is used in other contexts than its words", "it is used in the same contexts as its words"),
    "neighbour_overlap": ("it has other neighbours than its words", "it has the same neighbours as its words"),
}


def ranking_settings(release: Release) -> Ranking:
    return Ranking(**release.manifest["settings"].get("ranking", {}))


def reasons(release: Release, chosen: pa.Table) -> pa.Table:
    """The terms of each sum, largest first: the contributions to a `score` add up to it."""
    settings = ranking_settings(release)
    weights = {"score": settings.weights, "figurativeness": settings.figurative_weights}
    signals = rows_of(
        release, "signals", chosen, **dict.fromkeys([*settings.weights, *weights["figurativeness"]], REAL)
    )
    terms = []
    for score, weighted in weights.items():
        for signal, weight in weighted.items():
            z, value = signals[signal].fill_null(0.0).to_numpy(), chosen[signal].take(signals["id"])
            cases = [value.is_null().to_numpy(), z >= ORDINARY_Z, z <= -ORDINARY_Z]
            readings = pa.array(["not measured", *READINGS.get(signal, PLAIN_READING), "about average"])
            term = {
                "id": signals["id"],
                "score": pa.repeat(score, len(z)),
                "signal": pa.repeat(signal, len(z)),
                "value": value,
                "contribution": weight * z,
                "reading": readings.take(np.select(cases, [0, 1, 2], 3)),
            }
            terms.append(pa.table(term))
    return ordered(pa.concat_tables(terms), "id", "-score", "-contribution", "signal")


def notes(release: Release, chosen: pa.Table) -> pa.Table:
    """Sentences on how each expression got its kind, and on what held its score back."""
    if "legend" in release.manifest:  # the job's ranking has no kinds, and explains itself
        return ordered(rows_of(release, "rankings", chosen, note=TEXT), "id")
    settings = ranking_settings(release)
    rows = chosen.select(["kind", "score", "frequency", "repetition", "borrowed_share"]).to_pylist()
    found = [{"id": number, "note": note} for number, row in enumerate(rows) for note in _notes(row, settings)]
    return pa.Table.from_pylist(found, pa.schema({"id": WHOLE, "note": TEXT}))


def _notes(row: dict[str, Any], settings: Ranking) -> Iterator[str]:
    scores, figurative = f"its score reaches {settings.min_score:g}", f"{settings.min_figurativeness:g}"
    if row["kind"] == "idiom":
        yield f"Counted as an idiom: {scores} and its figurativeness reaches {figurative}."
    elif row["kind"] == "svc":
        yield f"Counted as a support-verb construction: {scores}, but its figurativeness is below {figurative}."
    elif (row["score"] or 0) >= settings.min_score:
        yield f"Not counted as an idiom: {scores}, but its figurativeness is below {figurative}."
    else:
        yield f"Not counted as idiomatic: its score is below {settings.min_score:g}."
    if (share := row["repetition"] or 0) >= NOTABLE_DOUBT:
        yield f"Its good signs count less: {share:.0%} of its sentences begin alike, as boilerplate does."
    if (share := row["borrowed_share"] or 0) >= NOTABLE_DOUBT:
        yield f"Its good signs count less: {share:.0%} of its occurrences are part of a more frequent expression."
    if row["frequency"] < FEW_OCCURRENCES:
        yield "It is rare in this corpus, so most signs are drawn towards the average."
