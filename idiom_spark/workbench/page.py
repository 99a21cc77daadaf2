"""The report: one HTML file that holds its style, its script and its data.

The data are CSV tables, deflated and in base64, so their text is never markup. The list is unpacked when the page
opens, and the entries' parts only when one is read, a block of expressions at a time.
"""

import base64
import hashlib
import html
import json
import zlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files
from itertools import pairwise
from pathlib import Path
from string import Template
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from idiom_spark.config import Dictionary
from idiom_spark.config.signals import SCORES, SIGNALS, Measure
from idiom_spark.evaluation.gold import Gold
from idiom_spark.store.published import Release
from idiom_spark.store.writing import whole_file
from idiom_spark.text.display import printable
from idiom_spark.workbench.entries import NAMES, PARTS, read_ranking
from idiom_spark.workbench.reasons import KINDS, ranking_settings
from idiom_spark.workbench.rows import REAL, ordered, with_column

BLOCK = 200  # expressions
PLAIN_RANKS = 200
GLOSSES = 3  # translations per language that the list shows and searches
SCRIPTS = ("data.js", "elements.js", "state.js", "list.js", "entry.js", "plots.js", "main.js")
MEASURES = SCORES | {"frequency": Measure(1, "occurrences in the corpus")} | SIGNALS


def write_report(release: Release, path: Path, gold: Gold | None = None) -> None:
    """Write the page for the best-ranked expressions; with `gold`, it has precision-recall curves."""
    ranking = read_ranking(release)
    limit = release.manifest["settings"].get("dictionary", {}).get("max_expressions", Dictionary().max_expressions)
    chosen = ranking.take(pc.sort_indices(ranking, [("rank", "ascending"), ("pattern", "ascending")])[:limit])
    curves = [_packed("curves", _curves(release, gold))] if gold else []
    parts, blocks = {}, []
    # Deflating takes as long as gathering, so one part is packed while the next is gathered.
    with ThreadPoolExecutor(min(pa.cpu_count(), 8)) as threads:
        for name, gather in PARTS.items():
            parts[name] = gather(release, chosen)
            blocks += [threads.submit(_packed, *block) for block in _blocks(name, parts[name], len(chosen))]
        about = _about(release, ranking, chosen, parts) | {"gold": gold and gold.path.name}
        opening = [_packed("list", _list(chosen, about, parts["translations"])), *curves]
    entries = [block.result() for block in blocks]

    script = "\n".join(['"use strict";', *map(_asset, SCRIPTS)])
    top = Template(_asset("page.html")).substitute(
        style=_asset("style.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        about=json.dumps(about, sort_keys=True).replace("<", "\\u003c"),
        plain=_plain_lists(chosen),
        opening=b"".join(opening).decode(),
    )
    # The entries follow the script, so the list shows while the browser is still reading them.
    with whole_file(path, [gold.path] if gold else []) as draft, draft.open("wb") as file:
        file.writelines([top.encode(), *entries, b"</body>\n</html>\n"])


def _about(release: Release, ranking: pa.Table, chosen: pa.Table, parts: dict[str, pa.Table]) -> dict[str, Any]:
    settings = release.manifest["settings"]
    configured = [alignment["language"] for alignment in settings.get("alignments", [])]
    found = {code for name in ("translations", "words") for code in pc.unique(parts[name]["language"]).to_pylist()}
    own_verbal = [
        pattern["name"]
        for pattern in settings.get("patterns", [])
        if any(word.get("class") == "verb" for word in pattern["words"])
    ]
    shown = _counts(chosen["pattern"])
    own = {name: Measure(**measure) for name, measure in release.manifest.get("legend", {}).items()}
    return {
        "language": release.language,
        "languages": list(dict.fromkeys([*configured, *sorted(found)])),
        "sentences": release.manifest.get("counts", {}).get("sentences"),
        "patterns": [
            {"name": name, "total": total, "shown": shown.get(name, 0), "verbal": name in ("NP-V", "PP-V", *own_verbal)}
            for name, total in sorted(_counts(ranking["pattern"]).items())
        ],
        "measures": [
            {"name": name, "direction": measure.direction, "comment": measure.comment}
            for name, measure in (MEASURES | own).items()
            if name in ("score", "frequency") or chosen[name].null_count < len(chosen)
        ],
        "rankedBy": ranking_settings(release).by,
        "kinds": KINDS if chosen["kind"].null_count < len(chosen) else {},
        "unit": release.manifest.get("unit", "occurrence"),
        "block": BLOCK,
        "parts": {name: len(part) for name, part in parts.items()},
    }


def _plain_lists(chosen: pa.Table) -> str:
    """Each pattern's best expressions as plain HTML, for mail programs and file previews, which run no scripts."""
    top = chosen.filter(pc.field("rank") <= PLAIN_RANKS).select(["pattern", "rank", "expression"]).to_pandas()
    return "".join(
        f"<h2>{html.escape(pattern)}</h2><ol>"
        + "".join(
            f'<li dir="auto">{html.escape(printable(text))}</li>' for text in rows.sort_values("rank")["expression"]
        )
        + "</ol>"
        for pattern, rows in top.groupby("pattern")
    )


def _counts(values: pa.ChunkedArray) -> dict[str, int]:
    return {row["values"]: row["counts"] for row in pc.value_counts(values).to_pylist()}


def _list(chosen: pa.Table, about: dict[str, Any], translations: pa.Table) -> pa.Table:
    names = dict.fromkeys([*NAMES, "canonical_forms", *(measure["name"] for measure in about["measures"])])
    table = chosen.select(list(names))
    for language in about["languages"]:
        best = translations.filter((pc.field("language") == language) & (pc.field("rank") <= GLOSSES))
        starts = np.searchsorted(best["id"].to_numpy(), np.arange(len(chosen) + 1)).astype(np.int32)
        glosses = pc.binary_join(pa.ListArray.from_arrays(starts, best["translation"].combine_chunks()), " · ")
        table = with_column(table, f"gloss {language}", glosses)
    return table


def _curves(release: Release, gold: Gold) -> pa.Table:
    # Imported here because scoring brings SciPy, which takes longer to load than a small report to write.
    from idiom_spark.evaluation.scoring import COMBINED, precision_recall_curves

    curves = precision_recall_curves(release, gold)
    curves = curves.loc[curves["language"] == COMBINED, ["pattern", "target", "measure", "recall", "precision"]]
    table = pa.Table.from_pandas(curves, preserve_index=False)
    return ordered(table, "pattern", "target", "measure", "recall") if len(table) else table


def _blocks(name: str, part: pa.Table, expressions: int) -> Iterator[tuple[str, pa.Table]]:
    starts = np.searchsorted(part["id"].to_numpy(), np.arange(0, expressions + BLOCK, BLOCK))
    for number, (start, end) in enumerate(pairwise(starts)):
        yield f"{name}-{number}", part[start:end]


def _packed(name: str, table: pa.Table) -> bytes:
    short = pa.schema([field.with_type(pa.float32()) if field.type == REAL else field for field in table.schema])
    text = pa.BufferOutputStream()
    pyarrow.csv.write_csv(table.cast(short), text)
    data = base64.b64encode(zlib.compress(text.getvalue(), level=1))
    return b'<script type="text/plain" id="table-%b">%b</script>\n' % (name.encode(), data)


def _asset(name: str) -> str:
    return (files("idiom_spark.workbench") / "assets" / name).read_text(encoding="utf-8")
