"""A ranking as a sheet to label."""

import pandas as pd

from idiom_spark.errors import ConfigError
from idiom_spark.evaluation.selection import KEY, Selection, select
from idiom_spark.store.published import Release
from idiom_spark.store.sheet_reader import MAX_ROWS

TRANSLATIONS_SHOWN = 3
VERDICTS = ["rank", "score", "kind"]


def labelling_sheet(
    release: Release, selection: Selection | None = None, top: int | None = None, blind: bool = False
) -> pd.DataFrame:
    """The `top` of each pattern with an empty `label` column. A `blind` sheet is shuffled and hides the verdicts."""
    rows = select(release.table("rankings"), selection or Selection()).sort_values(["pattern", "rank", "lemmas"])
    if rows.empty:
        raise ConfigError("no candidate is left to export. Lower --min-frequency, or choose another --pattern.")
    if top is not None:
        rows = rows.groupby("pattern", observed=True).head(top)
    if len(rows) > MAX_ROWS:  # nothing could read the labels back
        raise ConfigError(f"{len(rows):,} rows are over a sheet's limit of {MAX_ROWS:,}. Choose fewer with --top.")
    shown = [name for name in ["expression", "pattern", "frequency", *VERDICTS] if name in rows]
    sheet = rows[[*shown, "lemmas"]].round({"score": 4})
    for name, summarise in (("translations", _translations), ("examples", _example)):
        if (release.folder / name).is_dir():
            sheet = sheet.merge(summarise(release.table(name).merge(rows[KEY], on=KEY)), on=KEY, how="left")
    if blind:
        sheet = sheet.drop(columns=VERDICTS, errors="ignore").sample(frac=1, random_state=0)
        sheet = sheet.sort_values("pattern", kind="stable")
    sheet.insert(1, "label", "")
    lemmas = sheet.pop("lemmas")  # last, as only programs need it
    return sheet.assign(note="", lemmas=lemmas).reset_index(drop=True)


def _translations(translations: pd.DataFrame) -> pd.DataFrame:
    first = translations.sort_values(["rank", "translation"]).groupby([*KEY, "language"]).head(TRANSLATIONS_SHOWN)
    joined = first.groupby([*KEY, "language"])["translation"].agg(" / ".join).reset_index()
    return joined.pivot(index=KEY, columns="language", values="translation").add_prefix("translations_").reset_index()


def _example(examples: pd.DataFrame) -> pd.DataFrame:
    """The best example, in the language that has examples for most expressions wherever it has one."""
    reach = examples.groupby("language")["lemmas"].transform("nunique")
    ordered = examples.assign(reach=reach).sort_values(["reach", "language", "rank"], ascending=[False, True, True])
    best = ordered.drop_duplicates(KEY)[[*KEY, "source", "target"]]
    return best.rename(columns={"source": "example", "target": "example_translation"})
