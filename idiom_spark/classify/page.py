"""The report of `classify`: each expression's readings with examples, in a page without scripts."""

from html import escape
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Any

import pandas as pd

from idiom_spark.classify.uses import Use, marks_of
from idiom_spark.store.published import Release

EXAMPLES = 3  # of each cluster
KEY = ["pattern", "lemmas"]
SECTIONS = {
    2: ("Two readings", "The contexts fall into clusters that are translated in clearly different ways."),
    1: ("One reading", "The clusters are translated alike, so all occurrences have the ranking's verdict."),
    0: ("Too few translations to tell", "All occurrences have the ranking's verdict."),
}
Row = dict[str, Any]


def write_readings(release: Release, path: Path) -> None:
    clusters = release.table("readings").fillna({"readings": 0}).sort_values(["rank", "pattern", "cluster"])
    typical = release.table("token_clusters", filters=[("typicality", "<=", EXAMPLES)]).sort_values("typicality")
    examples: dict[tuple[str, str, int], list[Row]] = {}
    for row in typical.to_dict("records"):
        examples.setdefault((row["pattern"], row["lemmas"], row["cluster"]), []).append(row)
    language, sections = escape(release.language.replace("_", "-")), []
    for readings, (title, meaning) in SECTIONS.items():
        expressions: dict[tuple[str, str], list[Row]] = {}
        for row in clusters[clusters["readings"] == readings].to_dict("records"):
            row["examples"] = examples[row["pattern"], row["lemmas"], row["cluster"]]
            expressions.setdefault((row["pattern"], row["lemmas"]), []).append(row)
        if expressions:
            entries = "".join(_entry(rows, language) for rows in expressions.values())
            sections.append(
                f'<h2>{title} <small>{len(expressions):,}</small></h2><p class="aside">{meaning}</p>{entries}'
            )
    assets = files("idiom_spark.workbench") / "assets"
    page, style = ((assets / name).read_text(encoding="utf-8") for name in ("readings.html", "style.css"))
    body = "".join(sections) or "<p>The ranking has no expressions.</p>"
    path.write_text(Template(page).substitute(style=style, body=body), encoding="utf-8")


def _entry(clusters: list[Row], language: str) -> str:
    first, sizes = clusters[0], dict[str, int]()
    for cluster in clusters:
        sizes[cluster["reading"]] = sizes.get(cluster["reading"], 0) + cluster["occurrences"]
    badges = " ".join(f"{_badge(reading)} <small>{size:,}</small>" for reading, size in sorted(sizes.items()))
    return (
        f'<details><summary><bdi class="headword" lang="{language}">{escape(first["expression"])}</bdi> {badges} '
        f"<small>· {escape(first['pattern'])}, rank {first['rank']:,}</small></summary>"
        f'<div class="clusters">{"".join(_cluster(cluster, language) for cluster in clusters)}</div></details>\n'
    )


def _badge(reading: str) -> str:
    return f'<span class="kind {"idiom" if reading == "idiomatic" else "svc"}">{escape(reading)}</span>'


def _cluster(cluster: Row, language: str) -> str:
    figures = {"entropy": cluster["entropy_corrected"], "surprisal": cluster["mean_surprisal"]}
    facts = [f"{cluster['occurrences']:,} in all, {cluster['aligned']:,} aligned"]
    facts += [f"{name} {value:.2f}" for name, value in figures.items() if not pd.isna(value)]
    lines = {"Near": cluster["typical_words"], "Linked to": cluster["translations"]}
    return (
        f"<section><p>{_badge(cluster['reading'])} <small>{' · '.join(facts)}</small></p>"
        + "".join(
            f"<p><small>{name}</small> <bdi>{escape(text)}</bdi></p>"
            for name, text in lines.items()
            if isinstance(text, str) and text
        )
        + f"<ul>{''.join(_example(row, language) for row in cluster['examples'])}</ul></section>"
    )


def _example(row: Row, language: str) -> str:
    text = Use("", "", row["context"], marks_of(row["marks"])).tagged("mark", escape)
    place = f"<bdi>{escape(row['file'])}</bdi>, line {row['line']}"
    return f'<li><p class="form" dir="auto" lang="{language}">{text}</p><small>{place}</small></li>'
