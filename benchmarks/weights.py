"""Fit the default weights of `figurativeness` and `idiom_score`, on signals and cues and never on words.

    python benchmarks/weights.py DATA WORK

DATA holds the real corpora and the gold. Tatoeba is prepared in WORK, with English and with German as the source, and
all four corpora are ranked there. The weights go to idiom_spark/config/weights.toml. With `--held-out`, each
expression is also scored by weights that were fitted without its fifth of the gold. These rankings go to
WORK/held-out/CORPUS/rankings, for the English corpora, German Europarl, and any corpus named by `--also`.
"""

import argparse
import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import xxhash
from pyspark.sql import SparkSession
from scipy import optimize, special

from idiom_spark import api
from idiom_spark.config import Ranking, cues
from idiom_spark.evaluation.gold import read_gold
from idiom_spark.evaluation.matching import judgements, match_gold
from idiom_spark.execution.session import start_spark
from idiom_spark.text.languages import load_language
from idiom_spark.text.lemmas import lemma_of
from idiom_spark.text.tokens import words_and_signs

KEY = ["pattern", "lemmas"]
FOLDS, DECIMALS = 5, 3
SETTINGS = ["candidates.min_frequency=5", "dictionary.enabled=false"]
PARSERS = {"en": "en_core_web_sm", "de": "de_core_news_md"}
# A support verb takes many nouns, and is translated freely with all of them. Its noun names an action, is long, and
# keeps its meaning. An idiom's noun is a definite thing in a picture.
FIGURATIVE = {
    **dict.fromkeys(("deverbal_noun", "abstract_noun", "abstract_translation", "noun_length", "translation_length"), 1),
    **dict.fromkeys(("head_partners", "part_literal_share", "definite_share", "article_share"), 1),
    "head_idiomaticity": -1,
}
# The precision of the normal prior on each standardised weight
PRIOR, FIGURATIVE_PRIOR = 10.0, 4.0
# `figurativeness` keeps about the spread of `score`.
LOGITS_PER_UNIT = 4
# A listed expression counts if this share of its uses stand in a row, and if it is not all of the commonest words.
MIN_ADJACENT, COMMON_WORDS = 0.5, 150


@dataclass(frozen=True)
class Corpus:
    name: str
    config: Path
    out: Path
    language: str

    def tables(self, spark: SparkSession, settings: list[str], *names: str) -> list[pd.DataFrame]:
        frames = api.stages(spark, self.config, self.out, SETTINGS + settings)
        return [frames[name].toPandas().set_index(KEY).sort_index() for name in names]


def tatoeba(data: Path, work: Path, source: str, target: str) -> Corpus:
    config, out = work / f"tatoeba-{source}.toml", work / f"tatoeba-{source}"
    if not (prepared := out / "prepare/latest/corpus.toml").exists():
        text = json.dumps(str((data / "raw/tatoeba.en-de.tsv.gz").resolve()))
        entry = f'language = "{target}"\ntext = {text}\ncolumns = {[1, 2] if source == "en" else [2, 1]}'
        config.write_text(f'language = "{source}"\nparser = "{PARSERS[source]}"\n[[texts]]\n{entry}\n')
        subprocess.run([sys.executable, "-m", "idiom_spark", "prepare", config, "--out", out], check=True)
    return Corpus(out.name, prepared, out, source)


def words_of(expression: str, code: str) -> tuple[str, ...]:
    """The lemmas in any order, without articles and slots. A listed idiom and a row are the same if these are."""
    language = load_language(code)
    free = {*language.articles, *language.possessives, *language.reflexives, *language.placeholders}
    free |= {*language.spelled_placeholders, "one's", *language.possessive_placeholders}
    kept = " ".join(word for word in expression.lower().replace("/", " ").split() if word not in free)
    return tuple(sorted(lemma_of(word, code) for word in words_and_signs(kept) if word.isalnum()))


def labelled(rankings: pd.DataFrame, corpus: Corpus, data: Path) -> pd.DataFrame:
    """Each row's `fold`, and its `label`: Krenn's, or `listed` or `unlisted` by the English list."""
    rows = rankings.reset_index()
    if corpus.language == "de":
        gold = read_gold(data / "gold/krenn-pp-verb.tsv")
        label = judgements(match_gold(rows[rows["pattern"] == "PP-V"], gold, load_language("de")), gold)["label"]
        words = rows["lemmas"].str.lower()
    else:
        listed = {words_of(line, "en") for line in (data / "gold/idioms-en.txt").read_text().splitlines()}
        keys = rows["expression"].map(lambda text: words_of(text, "en"))
        # `have to` and `go on` are listed, but most matches of such common words are accidents.
        common = set(
            rows.assign(word=keys).explode("word").groupby("word")["frequency"].sum().nlargest(COMMON_WORDS).index
        )
        is_telling = keys.map(lambda own: len(own) > 1 and sum(word not in common for word in own) > (len(own) == 2))
        is_listed = keys.isin(listed)
        is_sure = is_telling & (rows["adjacent_share"] >= MIN_ADJACENT)
        label = pd.Series(np.where(is_listed, "listed", "unlisted")).where(~is_listed | is_sure)
        words = keys.map(" ".join)
    folds = words.map(lambda text: xxhash.xxh32_intdigest(text.encode()) % FOLDS)
    return rows.assign(label=label, fold=folds).set_index(KEY)[["label", "fold"]]


def logistic(lists: list[tuple[pd.DataFrame, pd.Series]], signs: dict[str, int], prior: float) -> pd.Series:
    """Logistic regression with an intercept for each list, and with weights of the given signs."""
    values = pd.concat([rows[list(signs)] for rows, _ in lists]).to_numpy()
    truth = np.concatenate([right.to_numpy(float) for _, right in lists])
    spread, own = values.std(axis=0) + 1e-9, np.repeat(np.eye(len(lists)), [len(right) for _, right in lists], axis=0)
    design = np.column_stack([(values - values.mean(axis=0)) / spread, own])
    precision = np.pad(np.full(len(signs), prior), (0, len(lists)))

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logits = design @ weights
        value = (np.logaddexp(0, logits) - truth * logits).sum() + precision @ weights**2 / 2
        return value, (special.expit(logits) - truth) @ design + precision * weights

    bounds = [(0 if sign > 0 else None, 0 if sign < 0 else None) for sign in (*signs.values(), *[0] * len(lists))]
    best = optimize.minimize(loss, np.zeros(len(precision)), jac=True, method="L-BFGS-B", bounds=bounds).x
    return pd.Series(best[: len(signs)] / spread, list(signs))


def fit(tables: list[pd.DataFrame], without: int | None) -> dict[str, dict[str, float]]:
    """Each table has a corpus's labels, its cues, and its signals with the suffix `_signal`."""
    known = [rows[rows["label"].notna() & (rows["fold"] != without)] for rows in tables]
    # An unlisted row may well be an idiom. That shifts only the intercept, if the list lacks idioms at random.
    fixed = [(rows, rows["label"].isin(["listed", "idiom", "svc"])) for rows in known]
    weights = logistic(fixed, {name: cue.direction for name, cue in cues.FITTED.items()}, PRIOR)
    verbal = pd.concat(rows[rows["label"].isin(["idiom", "svc"])] for rows in known)
    signals = verbal.filter(like="_signal").rename(columns=lambda name: name.removesuffix("_signal"))
    figurative = logistic([(signals, verbal["label"] == "idiom")], FIGURATIVE, FIGURATIVE_PRIOR) / LOGITS_PER_UNIT
    unfitted = {name: Ranking().idiom_weights[name] for name in cues.UNFITTED}
    unfitted["support_verb"] = round(support_verb_weight(known, weights, unfitted), 1)
    return {
        "idiom_score": weights.round(DECIMALS).to_dict() | unfitted,
        "figurativeness": figurative.round(DECIMALS).to_dict(),
    }


def support_verb_weight(tables: list[pd.DataFrame], weights: pd.Series, unfitted: dict[str, float]) -> float:
    """Its weight beside the rest of the score, where the two tell Krenn's idioms from each of her other classes."""
    rows = pd.concat(rows[rows["label"].isin(["idiom", "svc", "other"])] for rows in tables)
    others = pd.concat([weights, pd.Series(unfitted).drop(["support_verb", "overshadowed"])])
    both = pd.DataFrame({"rest": rows[others.index] @ others, "support_verb": rows["support_verb"]})
    contrasts = [rows["label"].isin(["idiom", other]) for other in ("svc", "other")]
    lists = [(both[wanted], rows["label"][wanted] == "idiom") for wanted in contrasts]
    fitted = logistic(lists, {"rest": 1, "support_verb": -1}, FIGURATIVE_PRIOR)
    return float(fitted["support_verb"] / fitted["rest"])


def as_settings(weights: dict[str, dict[str, float]]) -> list[str]:
    names = {"idiom_score": "idiom_weights", "figurativeness": "figurative_weights"}
    return [f"ranking.{names[score]}.{name}={weight}" for score, own in weights.items() for name, weight in own.items()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--held-out", action="store_true")
    parser.add_argument("--also", type=Path, nargs="*", default=[], help="configs of English corpora")
    arguments = parser.parse_args()
    data, work = arguments.data, arguments.work
    work.mkdir(parents=True, exist_ok=True)
    corpora = [
        Corpus(f"europarl-{code}", data / f"europarl-{code}/corpus.toml", work / f"europarl-{code}", code)
        for code in PARSERS
    ]
    corpora += [tatoeba(data, work, "en", "de"), tatoeba(data, work, "de", "en")]
    spark, tables = start_spark("weights", {}), []
    for corpus in corpora:
        rankings, values, signals = corpus.tables(spark, [], "rankings", "cues", "signals")
        tables.append(labelled(rankings, corpus, data).join([values, signals.add_suffix("_signal")]))

    lines = [
        "# Written by benchmarks/weights.py, which leaves `picture` and those from `word_for_word` on as they are."
    ]
    for score, weights in fit(tables, None).items():
        lines += ["", f"[{score}]", *(f"{name} = {weight + 0.0}" for name, weight in weights.items())]
    Path(cues.__file__).with_name("weights.toml").write_text("\n".join(lines) + "\n")
    if not arguments.held_out:
        return
    fitted = [as_settings(fit(tables, fold)) for fold in range(FOLDS)]
    corpora[3:] = [
        Corpus(f"also-{number}", config, work / f"also-{number}", "en")
        for number, config in enumerate(arguments.also, 1)
    ]
    for corpus in corpora:
        runs = [corpus.tables(spark, settings, "rankings")[0] for settings in fitted]
        fold = labelled(runs[0], corpus, data)["fold"]
        (folder := work / "held-out" / corpus.name / "rankings").mkdir(parents=True, exist_ok=True)
        pd.concat(rows[fold == number] for number, rows in enumerate(runs)).reset_index().to_parquet(
            folder / "part-0.parquet"
        )


if __name__ == "__main__":
    main()
