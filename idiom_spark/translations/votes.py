"""Every span that could translate a use gets a score from its cues. Each use then votes for its best phrase."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from idiom_spark.execution.arrays import Array, Groups, marked
from idiom_spark.text.languages import read_data
from idiom_spark.translations import cues
from idiom_spark.translations.negation import polarity
from idiom_spark.translations.spans import Spans, find_spans
from idiom_spark.translations.tokens import highest, numbered
from idiom_spark.translations.uses import Uses

WEIGHTS = read_data("weights", __package__)
OWN_SAY = 0.3  # how much a use's own links and neighbours count in its vote, beside the phrase's score
PLAIN_ARTICLE = 1.0  # the lead of `read a book` over `read sb's book` and `read many books`, as wordings of one phrase


@dataclass(frozen=True)
class Votes:
    """A span for each use that voted, and the phrases that they voted for."""

    spans: Spans
    phrases: Groups
    is_exact: Array  # by span: it has the wording that is cited
    models: Spans  # by phrase: a span with that wording
    is_negated: Array  # by phrase
    evidence: dict[str, Array]  # by phrase: what its confidence rests on


def weighed(values: Mapping[str, Array], table: str) -> Array:
    weights = WEIGHTS[table]
    return np.asarray(sum(np.float32(weights[name]) * own for name, own in values.items() if name in weights))


class Options:
    """Every span, grouped into wordings and those into phrases, with their cues and scores."""

    def __init__(self, uses: Uses) -> None:
        self.spans = find_spans(uses)
        self.wordings, self.phrases = self.spans.groups()
        self.polarity = polarity(self.spans, self.phrases)
        self._by_span = cues.of_spans(self.spans)
        self._by_wording = cues.of_wordings(self.spans, self.wordings, self.phrases, self._by_span)
        own, of = weighed(self._by_span, "score"), self.wordings.of
        mean = np.bincount(of, own) / np.bincount(of)
        self.score = mean + weighed(self._by_wording, "score")  # by wording
        self.lead = own - mean[of]  # by span: over the others with its wording

    def cues(self, wordings: Array) -> dict[str, Array]:
        """Those of these wordings. A cue of the spans is averaged."""
        spans = np.flatnonzero(marked(wordings, self.wordings.size)[self.wordings.of])
        different, of, size = np.unique(self.wordings.of[spans], return_inverse=True, return_counts=True)
        at = np.searchsorted(different, wordings)
        means = {name: (np.bincount(of, values[spans]) / size)[at] for name, values in self._by_span.items()}
        return means | {name: values[wordings] for name, values in self._by_wording.items()}


def vote(uses: Uses) -> Votes:
    options = Options(uses)
    every, wordings, phrases, score, sign = (
        options.spans,
        options.wordings,
        options.phrases,
        options.score,
        options.polarity,
    )
    model = highest(phrases, score[wordings.of] + options.lead / 1000 - PLAIN_ARTICLE * _lack_plain_article(every))
    cited = wordings.of[model]
    is_exact, possible = wordings.of == cited[phrases.of], np.flatnonzero(~sign.is_opposite[phrases.of])
    worth = score[cited][phrases.of] + OWN_SAY * options.lead + is_exact / 100
    votes = possible[highest(numbered(every.use[possible]), worth[possible])]

    chosen, of = np.unique(phrases.of[votes], return_inverse=True)
    models = every[model[chosen]]
    evidence = options.cues(cited[chosen]) | _evidence(models, np.bincount(of), score[cited[chosen]])
    evidence |= {"polarity": sign.doubt[chosen], "other_polarity": sign.is_unlike[chosen]}
    return Votes(every[votes], Groups(of, len(chosen)), is_exact[votes], models, sign.is_negated[chosen], evidence)


def _lack_plain_article(spans: Spans) -> Array:
    tokens = spans.uses.tokens
    is_plain = tokens.among(tokens.grammar.language.articles)
    return (spans.inside(spans.uses.are_articles() & ~is_plain) > 0) & ~spans.about("has_possessive")


def _evidence(models: Spans, count: Array, score: Array) -> dict[str, Array]:
    """How each phrase fared in the vote."""
    uses = models.uses
    return {
        "bias": np.ones(len(count)),
        "score": score,
        "votes": np.log(np.minimum(count, cues.MANY)),
        "one_vote": count == 1,
        "vote_share": count / np.bincount(uses.expression)[uses.expression[models.use]],
        "verbal": models.is_verbal,
    }
