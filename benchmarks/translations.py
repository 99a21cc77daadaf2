"""Draw first translations to be judged: python -m benchmarks.translations OUT LANGUAGE --seed N

They come from the first 1,000 idioms that have five uses in the language, and are printed without their confidence.
"""

import argparse
import zlib
from pathlib import Path

import pandas as pd

KEY = ["pattern", "lemmas"]
FIRST, LEAST_USES = 1000, 5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="the OUT of `rank`")
    parser.add_argument("language")
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--size", type=int, default=100)
    parser.add_argument("--sure", action="store_true", help="only sure ones, of any kind of expression but names")
    parser.add_argument("--held-out", action="store_true", help="only from the half that no weight was fitted to")
    arguments = parser.parse_args()

    def table(name: str, *columns: str) -> pd.DataFrame:
        own = None if name == "rankings" else [("language", "==", arguments.language)]
        return pd.read_parquet(arguments.out / "rank" / "latest" / name, columns=[*KEY, *columns], filters=own)

    rows = table("rankings", "expression", "kind", "idiom_score").merge(table("alignment_scores", "aligned"))
    is_wanted = rows["kind"] != "name" if arguments.sure else rows["kind"] == "idiom"
    rows = rows[is_wanted & (rows["aligned"] >= LEAST_USES)].nlargest(FIRST, "idiom_score")
    rows = rows.merge(table("translations", "rank", "translation", "sure").query("rank == 1"), how="left")
    if arguments.sure:
        rows = rows[rows["sure"].eq(True)]
    if arguments.held_out:
        rows = rows[[zlib.crc32(lemmas.encode()) % 2 == 1 for lemmas in rows["lemmas"]]]
    drawn = rows.sort_values(KEY).sample(min(arguments.size, len(rows)), random_state=arguments.seed)
    for number, row in enumerate(drawn.fillna({"translation": "-"}).itertuples(), start=1):
        print(number, row.expression, row.translation, sep="\t")


if __name__ == "__main__":
    main()
