"""The one page of the workbench and the report. They differ in the scripts that get its data."""

import base64
import hashlib
import json
from collections.abc import Mapping, Sequence
from importlib.resources import files
from string import Template
from typing import Any

import numpy as np

from idiom_spark.workbench.catalogue import Catalogue
from idiom_spark.workbench.legend import KINDS, ORDERS, pattern_meaning
from idiom_spark.workbench.listing import target_languages
from idiom_spark.workbench.rows import columns_of

VIEWS = ("elements.js", "state.js", "list.js", "entry.js", "evidence.js", "plots.js", "overview.js")


def about_of(catalogue: Catalogue) -> dict[str, Any]:
    """What the page needs to know before it shows any entry."""
    release, columns = catalogue.release, columns_of(catalogue.release, "rankings")
    totals = np.bincount(catalogue.pattern_codes[: len(catalogue.ranked)], minlength=len(catalogue.patterns))
    kinds = {kind: {"name": name, "meaning": meaning} for kind, (name, meaning) in KINDS.items()}
    return {
        "language": release.language,
        "languages": target_languages(release),
        "sentences": release.manifest.get("counts", {}).get("sentences"),
        "total": len(catalogue.ranked),
        "patterns": [
            {"name": name, "meaning": pattern_meaning(release, name), "total": total}
            for name, total in zip(catalogue.patterns, totals.tolist(), strict=True)
            if total
        ],
        "measures": [
            {"name": name, "direction": measure.direction, "comment": measure.comment, "order": ORDERS.get(name)}
            for name, measure in catalogue.measures.items()
            if name in columns
        ],
        "rankedBy": catalogue.by,
        "kinds": kinds,
        "unit": release.manifest.get("unit", "occurrence"),
        "parts": [name for name in ("translations", "examples", "alignment_collections") if columns_of(release, name)],
    }


def page_top(about: Mapping[str, Any], scripts: Sequence[str], plain: str, data: str = "") -> str:
    """The page up to the end of its script. `plain` is what a browser without JavaScript shows."""
    script = "\n".join(['"use strict";', *map(_asset, [*VIEWS, *scripts, "main.js"])])
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; img-src data:; script-src 'sha256-{digest}'"
    return Template(_asset("page.html")).substitute(
        style=_asset("style.css"),
        script=script,
        policy=policy + "; connect-src 'self'" * bool(about.get("live")),
        about=json.dumps(about).replace("<", "\\u003c"),
        plain=plain,
        data=data,
    )


def _asset(name: str) -> str:
    return (files("idiom_spark.workbench") / "assets" / name).read_text(encoding="utf-8")
