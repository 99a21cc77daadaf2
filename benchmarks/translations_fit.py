"""Fit translations/weights.toml: python -m benchmarks.translations_fit CONFIG OUT [CONFIG OUT ...]

Each corpus is ranked in its OUT. Those of its expressions count that translations_labels.tsv has.
"""

import argparse
import zlib
from collections.abc import Iterator
from functools import partial
from importlib.resources import files
from pathlib import Path

import numpy as np
import pandas as pd
from pyspark.sql import SparkSession
from pyspark.sql import functions as F
from scipy import optimize, special

from benchmarks.translations_labels import KEY, read_labels
from benchmarks.weights import FOLDS, logistic
from idiom_spark.config import Config
from idiom_spark.config.loading import load_config
from idiom_spark.corpus.parts import Corpus, text_bytes
from idiom_spark.execution.arrays import Array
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
from idiom_spark.translations.uses import Uses
from idiom_spark.translations.votes import WEIGHTS, Options, Votes, vote

SETTINGS = ["candidates.min_frequency=5"]
# The precisions of the normal priors: on each weight of the score, and on each standardised one of the confidence
SCORE_PRIOR, CONFIDENCE_PRIOR = 2.0, 100.0
UNLABELLED = 0.3  # how much it counts that a wording was too unlikely to be shown to a judge
MIN_LABELS = 3


def labelled_uses(spark: SparkSession, path: Path, out: str, headwords: list[str]) -> Iterator[Uses]:
    """The samples that `rank` reads of these headwords, one for each language."""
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
    return samples(rows.combine_chunks().to_batches()[0], lexicons, load_grammar(config.language))


def described(votes: Votes) -> pd.DataFrame:
    """A row for each phrase, with its evidence and with its citation form in the index."""
    found, uses = find_translations(votes, least=0), votes.spans.uses
    names = {
        phrase: (headword.text, uses.tokens.grammar.language.code, each.text)
        for headword, own in zip(uses.headwords, found.translations, strict=True)
        for each in own
        for phrase in each.phrases
    }
    return pd.DataFrame(
        found.evidence, pd.MultiIndex.from_tuples([names[at] for at in sorted(names)], names=KEY), dtype=float
    )


def every_wording(uses: Uses) -> Votes:
    """As if each span had a vote, and each wording were a phrase."""
    options = Options(uses)
    spans, wordings, first = options.spans, options.wordings, options.wordings.first()
    is_negated = options.polarity.is_negated[options.phrases.of[first]]
    cues = options.cues(np.arange(wordings.size))
    return Votes(spans, wordings, np.ones(len(spans.use), bool), spans[first], is_negated, cues)


def fit_score(corpora: list[Uses], grades: pd.Series) -> pd.Series:
    """Each wording's score predicts its grade, and the good ones should win a softmax over their expression's."""
    rows = pd.concat([described(every_wording(uses)) for uses in corpora], keys=range(len(corpora)))
    grade = grades.reindex(rows.index.droplevel(0)).to_numpy()
    group = pd.factorize(rows.index.droplevel("translation"))[0]
    is_judged = np.bincount(group, grade >= 0)[group] >= MIN_LABELS
    rows, grade, group = (
        rows[is_judged].drop(columns=["lacks_slot", "further_slot"]),
        grade[is_judged],
        group[is_judged],
    )
    values, good, weight = rows.assign(bias=1).to_numpy(), np.nan_to_num(grade), np.where(grade >= 0, 1, UNLABELLED)
    has_good = np.bincount(group, good) > 0

    def loss(weights: Array) -> tuple[float, Array]:
        logits = values @ weights
        odds = np.exp(logits.clip(-50, 50))
        everything, wanted = (np.where(has_good, np.bincount(group, each), 1) for each in (odds, odds * good))
        value = np.log(everything / wanted).sum() + weight @ (np.logaddexp(0, logits) - good * logits)
        slope = (odds / everything[group] - odds * good / wanted[group]) * has_good[group]
        slope += weight * (special.expit(logits) - good)
        return value + SCORE_PRIOR * weights @ weights / 2, slope @ values + SCORE_PRIOR * weights

    best = optimize.minimize(loss, np.zeros(values.shape[1]), jac=True, method="L-BFGS-B", tol=1e-7).x
    return pd.Series(best[:-1], rows.columns)


def fit_confidence(values: pd.DataFrame, truth: pd.Series) -> pd.Series:
    weights = logistic([(values, truth)], dict.fromkeys(values.columns.drop("bias"), 0), CONFIDENCE_PRIOR)
    logits = values[weights.index] @ weights
    weights["bias"] = optimize.brentq(lambda bias: (special.expit(logits + bias) - truth).sum(), -20, 20)
    return weights


def calibration(values: pd.DataFrame, truth: pd.Series) -> pd.DataFrame:
    """The share of printable translations by confidence, from weights that were fitted without their expression."""
    fold = values.index.get_level_values("expression").map(lambda text: zlib.adler32(text.encode()) % FOLDS)
    logits = np.zeros(len(values))
    for is_held in (fold == each for each in range(FOLDS)):
        logits[is_held] = values[is_held] @ fit_confidence(values[~is_held], truth[~is_held])
    return truth.groupby(pd.cut(special.expit(logits), [0, SHOWN, 0.6, 0.8, SURE, 1])).agg(["size", "mean"])


def fit(corpora: list[Uses], grades: pd.Series) -> str:
    """The file's text. The confidence is fitted to what the new score votes for."""
    WEIGHTS["score"] = fit_score(corpora, grades).round(2).to_dict()
    votes = pd.concat(described(vote(uses)) for uses in corpora)
    votes = votes[votes.index.isin(grades.index)]
    truth = grades.reindex(votes.index) == 1
    print(f"{len(votes)} labelled translations have votes", calibration(votes, truth).round(2), sep="\n")
    WEIGHTS["confidence"] = fit_confidence(votes, truth).round(2).to_dict()
    lines = ["# Written by benchmarks/translations_fit.py. cues.py has the cues."]
    for table, weights in WEIGHTS.items():
        lines += ["", f"[{table}]", *(f"{name} = {weight + 0.0}" for name, weight in weights.items())]
    return "\n".join(lines) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+", metavar="CONFIG OUT")
    given, spark, labels = parser.parse_args().corpora, start_spark("translations_fit"), read_labels()
    headwords, pairs = sorted(set(labels["expression"])), zip(given[::2], given[1::2], strict=True)
    corpora = [uses for path, out in pairs for uses in labelled_uses(spark, Path(path), out, headwords)]
    file = Path(str(files("idiom_spark.translations") / "weights.toml"))
    file.write_text(fit(corpora, labels.set_index(KEY)["grade"]), encoding="utf-8")


if __name__ == "__main__":
    main()
