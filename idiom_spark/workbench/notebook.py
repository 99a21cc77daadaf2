"""An entry in short, for a notebook or Python's prompt. Both take what `Entry.to_dict` returns."""

from itertools import groupby
from operator import itemgetter

from idiom_spark.text.display import printable
from idiom_spark.workbench.legend import KINDS
from idiom_spark.workbench.marks import marked_html, source_of
from idiom_spark.workbench.rows import Row

SHOWN_TRANSLATIONS, SHOWN_EXAMPLES = 5, 3


def facts(entry: Row) -> str:
    score = "score" if entry["idiom_score"] is None else "idiom_score"
    ranked = f"{entry['pattern']} · no longer in the ranking"
    if entry["rank"] is not None:
        ranked = f"{entry['pattern']}, rank {entry['rank']:,.0f} · frequency {entry['frequency']:,}"
    kind = KINDS[entry["kind"]][0] if entry["kind"] in KINDS else None
    scored = None if entry[score] is None else f"{score.replace('_', ' ')} {entry[score]:.2f}"
    return " · ".join(filter(None, [entry["review"], kind, ranked, scored]))


def translation_lines(entry: Row, limit: int | None = None) -> dict[str, str]:
    """For each language, the kept translations with their counts, and then the guesses."""

    def listed(rows: list[Row]) -> str:
        return ", ".join(row["translation"] + (f" ({row['count']:,.0f})" if row["count"] else "") for row in rows)

    lines = {}
    for language, rows in groupby(entry["translations"], itemgetter("language")):
        own = sorted(rows, key=lambda row: not row["kept"])[:limit]
        kept, guesses = (listed([row for row in own if row["kept"] == is_kept]) for is_kept in (True, False))
        lines[language] = "; ".join(filter(None, [kept, guesses and f"guesses: {guesses}"]))
    return lines


def as_text(entry: Row) -> str:
    lines = [f"{entry['expression']}  ({facts(entry)})"]
    lines += [f"  {language}: {line}" for language, line in translation_lines(entry, SHOWN_TRANSLATIONS).items()]
    lines += [f"  “{example['source']}”" for example in entry["examples"][:1]]
    return "\n".join(map(printable, lines + [f"  Note: {entry['note']}"] * bool(entry["note"])))


def as_html(entry: Row) -> str:
    def line(content: str, style: str = "") -> str:
        return f'<div dir="auto" style="{style}">{content}</div>' if content else ""

    faint = "opacity: .7"
    lines = [line(marked_html(entry["expression"]), "font: bold 1.5em serif"), line(marked_html(facts(entry)), faint)]
    for language, text in translation_lines(entry, SHOWN_TRANSLATIONS).items():
        lines.append(line(f"<i>{marked_html(language)}</i> {marked_html(text)}"))
    lines.append(line(marked_html(entry["note"] or ""), "font-style: italic"))
    for example in entry["examples"][:SHOWN_EXAMPLES]:
        sides = line(marked_html(example["source"], example["source_marks"]))
        sides += line(marked_html(example["target"] or "", example["target_marks"]), faint)
        sides += line(marked_html(source_of(example)), f"{faint}; font-size: .8em")
        lines.append(line(sides, "margin-top: .6em; padding-left: .8em; border-left: 2px solid #aaa"))
    # The classes keep a notebook from reading the dollar signs of a sentence as mathematics.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(lines)}</div>'
