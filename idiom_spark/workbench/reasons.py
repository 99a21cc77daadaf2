"""Why an expression scored as it did, in plain words."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa

from idiom_spark.config import Ranking
from idiom_spark.config.cues import CUES
from idiom_spark.store.published import Release
from idiom_spark.workbench.legend import MEASURES
from idiom_spark.workbench.readings import fact, in_corpus, in_pattern
from idiom_spark.workbench.rows import KEY, REAL, TEXT, WHOLE, Row, beside, columns_of, rows_of

NAMED_CUES, NOTABLE_CUE = 14, 0.05
OTHERS = "others"
SUMS = ("idiom_score", "score", "figurativeness")
NOTABLE_DOUBT = 0.3
FEW_OCCURRENCES = 20
TERM = pa.schema({"id": WHOLE, "score": TEXT, "signal": TEXT, "value": REAL, "contribution": REAL, "reading": TEXT})

Term = tuple[int, str, str, float | None, float, str]


def reasons(release: Release, chosen: pa.Table) -> pa.Table:
    """The terms of each sum, largest first: the contributions to a `score` add up to it."""
    settings = _settings(release)
    sums = {"score": settings["weights"], "figurativeness": settings["figurative_weights"]}
    rows = rows_of(release, "signals", chosen, **{name: REAL for weights in sums.values() for name in weights})
    terms = [term for score, weights in sums.items() for term in _signals(rows, chosen, score, weights)]
    terms += _cues(release, chosen, settings)
    terms.sort(key=lambda term: (term[0], SUMS.index(term[1]), term[2] == OTHERS, -term[4], term[2]))
    return pa.table([[term[place] for term in terms] for place in range(len(TERM))], schema=TERM)


def _signals(rows: pa.Table, chosen: pa.Table, score: str, weights: dict[str, float]) -> Iterator[Term]:
    ids = rows["id"].to_pylist()
    for signal, weight in weights.items():
        values = _raw(chosen, signal)
        for number, z in zip(ids, rows[signal].fill_null(0.0).to_pylist(), strict=True):
            if (value := values[number]) is None:
                reading = f"not measured: {_meaning(signal)}"
            else:
                reading = fact(signal, value) or in_pattern(signal, z) or _meaning(signal)
            yield number, score, signal, value, weight * z, reading


def _cues(release: Release, chosen: pa.Table, settings: dict[str, Any]) -> Iterator[Term]:
    """The cues are dozens, so only the weightiest are named, and one term sums up the others."""
    if not (cues := [name for name in columns_of(release, "idiom_signals") if name not in KEY]):
        return
    rows = rows_of(release, "idiom_signals", chosen, **dict.fromkeys(cues, REAL))
    more = beside(release, "rankings", chosen, **{name: REAL for name in cues if name not in chosen.column_names})
    values = {cue: _raw(more if cue in more.column_names else chosen, cue) for cue in cues}
    usual, own = Ranking().model_dump().get("idiom_weights", {}), settings.get("idiom_weights", {})
    turned = {cue for cue, weight in own.items() if weight * usual.get(cue, 0) < 0}
    parts = np.column_stack([rows[cue].fill_null(0.0).to_numpy() for cue in cues])
    weightiest = np.argsort(-np.abs(parts), axis=1, kind="stable")[:, :NAMED_CUES]
    for number, own_parts, places in zip(rows["id"].to_pylist(), parts.tolist(), weightiest.tolist(), strict=True):
        named = {cues[place]: own_parts[place] for place in places if abs(own_parts[place]) >= NOTABLE_CUE}
        for cue, part in named.items():
            value = values[cue][number]
            stated = None if value is None else fact(cue, value)
            reading = stated or in_corpus(cue, (part > 0) != (cue in turned)) or _meaning(cue)
            yield number, "idiom_score", cue, value, part, reading
        if sum(map(bool, own_parts)) > len(named):
            yield number, "idiom_score", OTHERS, None, sum(own_parts) - sum(named.values()), "the smaller cues together"


def _raw(rows: pa.Table, name: str) -> list[float | None]:
    values = rows[name].to_pylist() if name in rows.column_names else [None] * len(rows)
    return [None if value is None or math.isnan(value) else value for value in values]


def _meaning(signal: str) -> str:
    return MEASURES[signal].comment if signal in MEASURES else CUES.get(signal, signal.replace("_", " "))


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
            for note in ([*_thresholds(row, settings), *_doubts(row)] if settings else _kind(row, release))
        ]
    return pa.Table.from_pylist(found, pa.schema({"id": WHOLE, "note": TEXT}))


def _kind(row: Row, release: Release) -> Iterator[str]:
    """For a release with cues, which name the doubts themselves."""
    least = release.manifest["settings"].get("ranking", {}).get("min_idiom_score")
    if least is not None and row["ranked_kind"] == "idiom":
        yield f"Counted as an idiom: its idiom score reaches {least:g}."
    elif least is not None and row["idiom_score"] < least:
        yield f"Not counted as an idiom: its idiom score is below {least:g}."
    elif least is not None:
        yield f"Its idiom score reaches {least:g}, but its shape or its translations speak against the kind idiom."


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
