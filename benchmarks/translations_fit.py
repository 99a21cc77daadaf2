"""Fit the table `confidence` of translations/weights.toml: python -m benchmarks.translations_fit CONFIG OUT ...

Each corpus is ranked in its OUT, and those of its translations count that translations_labels.tsv has. The labels are
model-made, and say whether a dictionary could print a translation as it stands.
"""

import argparse
import csv
import zlib
from collections.abc import Iterator
from functools import partial
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pyspark.sql import SparkSession
from pyspark.sql import functions as F
from scipy import optimize, special

from benchmarks.weights import FOLDS, logistic
from idiom_spark.config import Config
from idiom_spark.config.loading import load_config
from idiom_spark.corpus.parts import Corpus, text_bytes
from idiom_spark.execution.session import start_spark
from idiom_spark.execution.settings import fitted_to
from idiom_spark.pipelines.ingest import find_parts, ingest
from idiom_spark.pipelines.rank import build_ranking
from idiom_spark.pipelines.translations import build_translator
from idiom_spark.store.cache import Cache
from idiom_spark.translations.coverage import best_ranked, covered
from idiom_spark.translations.entries import SHOWN, SURE, find_translations
from idiom_spark.translations.grammar import load_grammar
from idiom_spark.translations.lexicon import lexicon_of
from idiom_spark.translations.translations import ORDER, rows_to_read, sampled_uses, samples

LABELS = Path(__file__).with_name("translations_labels.tsv")
KEY = ["expression", "language", "translation"]
SETTINGS = ["candidates.min_frequency=5"]
PRIOR = 4.0  # the precision of the normal prior on each standardised weight


def evidence(spark: SparkSession, path: Path, out: str, headwords: list[str]) -> Iterator[dict[str, Any]]:
    """A row for each translation of these headwords that a use votes for, however unlikely."""
    config, cache = load_config(Config, path, (), SETTINGS), Cache(spark, out)
    parts = find_parts(Corpus(cache.files, path.parent), config)
    with fitted_to(spark, text_bytes(parts.all)):
        corpus = ingest(cache, parts, config)
        ranked = build_ranking(cache, corpus, parts, config)
        translator = build_translator(cache, corpus, ranked.lexicon, parts, config)
    rankings = ranked.rankings.frame.where(F.col("expression").isin(headwords))
    ids = best_ranked(rankings, config.dictionary.max_expressions)
    wanted = covered(ranked.candidates.frame, ranked.alignment_scores.frame, rankings, ids)
    rows = rows_to_read(sampled_uses(translator.pairs(), wanted)).orderBy("expression", *ORDER).toArrow()
    lexicons = partial(lexicon_of, translator.words()())
    for uses in samples(rows.combine_chunks().to_batches()[0], lexicons, load_grammar(config.language)):
        found, language = find_translations(uses, least=0), uses.tokens.grammar.language.code
        for headword, own in zip(uses.headwords, found.translations, strict=True):
            for each in own:
                values = {name: float(column[each.phrases[0]]) for name, column in found.evidence.items()}
                yield dict(zip(KEY, (headword.text, language, each.text), strict=True)) | values


def fit(values: pd.DataFrame, truth: pd.Series) -> pd.Series:
    weights = logistic([(values, truth)], dict.fromkeys(values.columns.drop("bias"), 0), PRIOR)
    logits = values[weights.index] @ weights
    weights["bias"] = optimize.brentq(lambda bias: (special.expit(logits + bias) - truth).sum(), -20, 20)
    return weights


def calibration(values: pd.DataFrame, rows: pd.DataFrame) -> pd.DataFrame:
    """The share of printable translations by confidence, from weights that were fitted without their expression."""
    fold, logits = rows["expression"].map(lambda text: zlib.adler32(text.encode()) % FOLDS), np.zeros(len(rows))
    for is_held in (fold == each for each in range(FOLDS)):
        logits[is_held] = values[is_held] @ fit(values[~is_held], rows["printable"][~is_held])
    return rows["printable"].groupby(pd.cut(special.expit(logits), [0, SHOWN, 0.6, 0.8, SURE, 1])).agg(["size", "mean"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+", metavar="CONFIG OUT")
    given, spark = parser.parse_args().corpora, start_spark("translations_fit")
    labels = pd.read_csv(LABELS, sep="\t", quoting=csv.QUOTE_NONE, keep_default_na=False)
    headwords, corpora = sorted(set(labels["expression"])), zip(given[::2], given[1::2], strict=True)
    rows = pd.DataFrame(row for path, out in corpora for row in evidence(spark, Path(path), out, headwords))
    rows = rows.merge(labels, on=KEY)
    values = rows.drop(columns=labels.columns)
    print(f"{len(rows)} labelled translations", calibration(values, rows).round(2), sep="\n")
    file = Path(str(files("idiom_spark.translations") / "weights.toml"))
    kept, table, _ = file.read_text(encoding="utf-8").partition("[confidence]\n")
    lines = (f"{name} = {weight:.2f}\n" for name, weight in fit(values, rows["printable"]).items())
    file.write_text(kept + table + "".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
