"""The tagger's accuracy against its training size, as an SVG picture."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM = 560, 320, 60, 480, 40, 270
COLOURS = {"lookup": "#a14a00", "rules": "#555555", "trained": "#0b5cad"}


def curve_picture(rows: Sequence[Mapping[str, Any]]) -> str:
    """`rows` are those of TAGGER_ACCURACY. The taggers that need no training are level lines."""
    trained = sorted((row["training_size"], row["accuracy"]) for row in rows if row["tagger"] == "trained")
    smallest, largest = math.log(trained[0][0]), math.log(trained[-1][0])
    lowest = min(math.floor(100 * min(row["accuracy"] for row in rows)), 99)
    step = math.ceil((100 - lowest) / 6)
    levels = range(100, lowest - step, -step)

    def x(size: int) -> float:
        return round(LEFT + (RIGHT - LEFT) * (math.log(size) - smallest) / (largest - smallest or 1), 1)

    def y(percent: float) -> float:
        return round(TOP + (BOTTOM - TOP) * (100 - percent) / (100 - levels[-1]), 1)

    def text(left: float, top: float, words: str, anchor: str = "middle", colour: str = "black") -> str:
        return f'<text x="{left}" y="{top}" text-anchor="{anchor}" fill="{colour}">{words}</text>'

    unit = rows[0]["tested_on"]
    shapes = [text(WIDTH / 2, 20, f"Words tagged rightly in held-out {unit}")]
    shapes.append(text((LEFT + RIGHT) / 2, HEIGHT - 10, f"{unit} in training"))
    for level in levels:
        shapes.append(f'<path d="M{LEFT} {y(level)}H{RIGHT}" stroke="#dddddd"/>')
        shapes.append(text(LEFT - 8, y(level) + 4, f"{level}%", "end"))
    ends = {row["tagger"]: y(100 * row["accuracy"]) for row in rows if row["tagger"] != "trained"}
    for name, top in ends.items():
        shapes.append(f'<path d="M{LEFT} {top}H{RIGHT}" stroke="{COLOURS[name]}" stroke-dasharray="5 4"/>')
    points = [(x(size), y(100 * accuracy)) for size, accuracy in trained]
    line = " ".join(f"{left},{top}" for left, top in points)
    shapes.append(f'<polyline points="{line}" fill="none" stroke="{COLOURS["trained"]}" stroke-width="2"/>')
    for (size, _), (left, top) in zip(trained, points, strict=True):
        shapes.append(f'<circle cx="{left}" cy="{top}" r="3" fill="{COLOURS["trained"]}"/>')
        shapes.append(text(left, BOTTOM + 18, f"{size:,}"))
    above = 0.0
    for name, top in sorted((ends | {"trained": points[-1][1]}).items(), key=lambda end: end[1]):
        above = max(top + 4, above + 14)
        shapes.append(text(RIGHT + 8, above, name, "start", COLOURS[name]))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}" font-family="sans-serif" '
        f'font-size="13">\n<rect width="100%" height="100%" fill="white"/>\n' + "\n".join(shapes) + "\n</svg>\n"
    )
