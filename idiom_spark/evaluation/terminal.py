"""The results of `evaluate` and `agree` as tables. Every cell is `Text`, so nothing is read as markup."""

from collections.abc import Iterable, Sequence
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from idiom_spark.evaluation.agreement import ALL_PATTERNS, CLASSES
from idiom_spark.evaluation.scoring import BASELINE, COMBINED, MEAN, POOLED, RIGHT_LABELS

Record = dict[str, Any]
HEADLINES = {
    ("idiom", "average_precision"): "AP, idioms",
    ("idiom+svc", "average_precision"): "AP, idioms + svc",
    ("idiom_vs_svc", "roc_auc"): "AUC, idiom vs svc",
    ("grade", "spearman"): "Spearman",
}


def print_evaluation(result: Record) -> None:
    console = _console()
    console.print(Text(_coverage(result["gold"])), soft_wrap=True)
    for pattern in [*result["patterns"], MEAN]:
        figures = [row for row in result["results"] if row["pattern"] == pattern and row["value"] is not None]
        if figures or pattern != MEAN:
            console.print(Text(f"\n{_heading(pattern, result['patterns'].get(pattern, {}))}", style="bold"))
            _print_pattern(console, figures)
    if result["settings"]["resamples"]:
        console.print(Text("\nIn brackets: 95% bootstrap intervals. --json has them for every figure.", style="dim"))


def print_labelling(result: Record) -> None:
    console, gold = _console(), result["gold"]
    lost = f"; {gold['not_found']:,} got no label and count as called idiomatic" if gold["not_found"] else ""
    matched = f"{gold['file']}: matched {gold['matched']:,} of {gold['labelled']:,} labelled uses{lost}"
    console.print(Text(f"{matched}\nMethod: {', '.join(result['methods'])}\n"), soft_wrap=True)

    def cells(name: str, row: Record) -> list[str]:
        figures = [row[key] for key in ("accuracy", "balanced_accuracy", "precision", "recall", "f1")]
        return [name, f"{row['uses']:,}", f"{row['literal']:,}", *map(_number, [*figures, row["baseline"]["accuracy"]])]

    groups = {"all": "All", "seen": "Seen in training", "unseen": "Unseen"}
    rows = [cells(name, row) for name, row in result["expressions"].items()] + [[""]]
    rows += [cells(name, result[group]) for group, name in groups.items() if result[group]]
    headers = ["uses", "literal", "accuracy", "balanced", "precision", "recall", "F1", "baseline"]
    console.print(_table(["expression", *headers], rows))
    note = (
        "\nPrecision, recall and F1 are of the literal uses. The baseline is the accuracy of always saying idiomatic, "
        f"whose balanced accuracy is 0.50 and F1 0.\nCalibration error {_number(result['all']['calibration_error'])}, "
        f"Brier score {_number(result['all']['brier'])}."
    )
    console.print(Text(note, style="dim"), soft_wrap=True)


def print_agreement(records: list[Record]) -> None:
    console = _console()
    summary = [
        [row["pattern"], row["classes"], f"{row['expressions']:,}"]
        + [_number(row[name]) for name in ("agreement", "cohen_kappa", "fleiss_kappa")]
        for row in records
    ]
    console.print(_table(["pattern", "idiom, svc", "labelled", "agreement", "Cohen's kappa", "Fleiss' kappa"], summary))
    overall = [row["pairs"] for row in records if row["pattern"] == ALL_PATTERNS]
    pairs = [
        [" and ".join(pair[0]["people"]), f"{pair[0]['expressions']:,}"]
        + [_number(view[name]) for view in pair for name in ("agreement", "cohen_kappa")]
        for pair in zip(*overall, strict=True)
    ]
    headers = [f"{name}\n{classes}" for classes in CLASSES for name in ("agreement", "kappa")]
    console.print()
    console.print(_table(["pair", "both\nlabelled", *headers], pairs))


def _console() -> Console:
    console = Console(highlight=False)
    if not console.is_terminal:
        console.width = 250  # a file or a pipe has no edge to wrap at
    return console


def _coverage(gold: Record) -> str:
    labels = ", ".join(f"{name} {count['matched']:,} of {count['entries']:,}" for name, count in gold["labels"].items())
    share = gold["matched"] / gold["entries"]
    lines = [f"{gold['file']}: matched {gold['matched']:,} of {gold['entries']:,} expressions ({share:.0%})"]
    if labels:
        lines.append(labels)
    if gold["unmatched"]:
        telling = sorted(gold["unmatched"], key=lambda entry: entry["label"] == "other")[:3]
        lines.append(
            f"{len(gold['unmatched']):,} not in the ranking, such as " + "; ".join(e["expression"] for e in telling)
        )
    if gold["filtered_out"]:
        lines.append(f"{gold['filtered_out']:,} left out by --pattern or --min-frequency")
    if gold["unlabelled_rows"]:
        lines.append(f"Rows skipped for lack of a label: {gold['unlabelled_rows']:,}")
    return "\n  ".join(lines)


def _heading(pattern: str, counts: dict[str, int]) -> str:
    if pattern == MEAN:
        return "Mean of the patterns"
    parts = [f"{counts[name]:,} {name}" for name in ("idiom", "svc", "other", "graded") if counts[name]]
    unlisted = f", of these {counts['unlisted']:,} unlisted" if counts["unlisted"] else ""
    return f"{'All patterns pooled' if pattern == POOLED else pattern}: {', '.join(parts)}{unlisted}"


def _print_pattern(console: Console, figures: list[Record]) -> None:
    cell = {(row["measure"], row["language"], row["target"], row["metric"], row["k"]): row for row in figures}
    headlines = [name for name in HEADLINES if any(key[2:4] == name for key in cell)]
    if not headlines:
        console.print("Too few matches to score.")
        return
    lead = ("idiom+svc", "average_precision") if ("idiom+svc", "average_precision") in headlines else headlines[-1]
    measures = sorted(
        {row["measure"] for row in figures},
        key=lambda name: (-cell.get((name, COMBINED, *lead, None), {"value": -1})["value"], name),
    )

    def values(measure: str, language: str, targets: Iterable[str], metric: str, k: int | None = None) -> str:
        found = [cell.get((measure, language, target, metric, k), {}).get("value") for target in targets]
        return " / ".join(map(_number, found)) if any(value is not None for value in found) else ""

    rows = [[name, *(_interval(cell.get((name, COMBINED, *key, None))) for key in headlines)] for name in measures]
    console.print(_table(["measure", *(HEADLINES[name] for name in headlines)], rows))

    if ks := sorted({row["k"] for row in figures if row["k"]}):
        rows = [[name, *(values(name, COMBINED, RIGHT_LABELS, "precision_at_k", k) for k in ks)] for name in measures]
        console.print()
        console.print(_table(["precision\nidioms / + svc", *(f"at {k}" for k in ks)], rows))

    if languages := sorted({row["language"] for row in figures} - {COMBINED}):
        graded = lead[1] == "spearman"
        targets, title = (
            (["grade"], "Spearman by language") if graded else (RIGHT_LABELS, "AP by language\nidioms / + svc")
        )
        rows = [[name, *(values(name, language, targets, lead[1]) for language in languages)] for name in measures]
        console.print()
        console.print(_table([title, *languages], [row for row in rows if any(row[1:])]))


def _table(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for position, header in enumerate(headers):
        table.add_column(Text(header), justify="right" if position else "left", overflow="fold")
    for name, *cells in rows:
        is_baseline = name == BASELINE
        table.add_row(
            Text(f"{name} (baseline)" if is_baseline else name), *map(Text, cells), style="cyan" * is_baseline
        )
    return table


def _number(value: float | None) -> str:
    return "-" if value is None else f"{value:.2f}"


def _interval(figure: Record | None) -> str:
    if figure is None or figure["low"] is None:
        return _number(figure["value"] if figure else None)
    low, high = (_number(figure[end]).replace("0.", ".") for end in ("low", "high"))
    return f"{figure['value']:.2f} [{low}, {high}]"
