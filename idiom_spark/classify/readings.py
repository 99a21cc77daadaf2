"""Whether an expression's clusters are a literal and an idiomatic reading, going by how they are translated.

Entropy grows with a sample, and any two clusters differ by chance. So each is compared with random ones of its size.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from idiom_spark.execution.arrays import Array
from idiom_spark.measures.information import entropy_term

SHUFFLES = 200
MIN_ALIGNED = 5  # occurrences of each reading
MIN_Z = 3.3  # p = 0.001, as a run tests a thousand expressions
# A real difference may still be small. One of these must be reached: twice as many equally likely translations, or
# translations that are e² times less likely. Both are in nats, like the next.
MIN_ENTROPY_GAP, MIN_SURPRISAL_GAP = np.log(2), 2.0
MAX_LITERAL_SURPRISAL = 3.0  # the words get translations that they have once in twenty times elsewhere
CLUSTER_LOG_ODDS = 2.0  # what an occurrence's own links must outweigh to overrule its cluster


@dataclass(frozen=True)
class Translated:
    """The aligned occurrences of an expression."""

    links: sparse.csr_array  # occurrences by links, where a link is a word of the expression with one translation
    word: Array  # each link's word, numbered apart for each language
    surprisal: Array  # each occurrence's; NaN where nothing is known of its words

    def entropy(self, members: Array) -> Array:
        """For each row of flags on the occurrences: the mean entropy of their words' links (Mündelein 2008, 4.3)."""
        counts = members.astype(float) @ self.links
        by_word = np.eye(self.word.max(initial=0) + 1)[self.word]
        totals = counts @ by_word
        entropies = entropy_term(counts / np.where(totals > 0, totals, 1)[:, self.word]) @ by_word
        return entropies.sum(axis=1) / np.maximum((totals > 0).sum(axis=1), 1)

    def mean_surprisal(self, members: Array) -> Array:
        known = members & ~np.isnan(self.surprisal)
        return known @ np.nan_to_num(self.surprisal) / np.where(known.any(axis=1), known.sum(axis=1), np.nan)


@dataclass(frozen=True)
class Contrast:
    """Some occurrences against the rest. Gaps and z are positive where they look the more idiomatic."""

    entropy: float
    entropy_corrected: float
    surprisal: float
    entropy_gap: float
    surprisal_gap: float
    z: float


def contrast(translated: Translated, members: Array, random: np.random.Generator) -> Contrast:
    rows = np.vstack([members, random.permuted(np.tile(members, (SHUFFLES, 1)), axis=1)])
    entropy, surprisal = translated.entropy(rows), translated.mean_surprisal(rows)
    gaps = np.nan_to_num([entropy - translated.entropy(~rows), surprisal - translated.mean_surprisal(~rows)])
    z = _standard(_standard(gaps[0]) + _standard(gaps[1]))[0]
    corrected = entropy[0] - entropy[1:].mean() + translated.entropy(np.ones((1, len(members)), bool))[0]
    return Contrast(entropy[0], corrected, surprisal[0], gaps[0, 0] - gaps[0, 1:].mean(), gaps[1, 0], z)


def _standard(values: Array) -> Array:
    """On the scale of the shuffles, which are all but the first."""
    spread = values[1:].std()
    return (values - values[1:].mean()) / spread if spread > 1e-9 else np.zeros_like(values)


def literal_clusters(
    translated: Translated, cluster: Array, contrasts: dict[int, Contrast], random: np.random.Generator
) -> list[int]:
    """The clusters that make up a literal reading beside an idiomatic one. None, if there is one reading."""
    lower = [number for number, each in contrasts.items() if each.z < 0]
    members = np.isin(cluster, lower)
    if min(members.sum(), (~members).sum()) < MIN_ALIGNED:
        return []
    found = contrasts[lower[0]] if len(lower) == 1 else contrast(translated, members, random)
    is_large = -found.entropy_gap >= MIN_ENTROPY_GAP or -found.surprisal_gap >= MIN_SURPRISAL_GAP
    # Two ways of rendering an idiom differ too, but neither has the words' usual translations.
    is_unusual = found.surprisal > MAX_LITERAL_SURPRISAL
    return lower if -found.z >= MIN_Z and is_large and not is_unusual else []


def are_idiomatic(in_idiomatic_cluster: Array, surprisal: Array) -> Array:
    """Each occurrence's reading: its cluster's, unless its own surprisal is much likelier under the other."""
    is_known = ~np.isnan(surprisal)
    idiomatic, literal = (surprisal[is_known & (in_idiomatic_cluster == side)] for side in (True, False))
    if not len(idiomatic) or not len(literal) or np.median(idiomatic) <= np.median(literal):
        return in_idiomatic_cluster
    high, low = np.median(idiomatic), np.median(literal)
    variance = max(np.mean(np.r_[idiomatic - high, literal - low] ** 2), 0.25)
    own = np.nan_to_num((surprisal - (high + low) / 2) * (high - low) / variance)
    return own + np.where(in_idiomatic_cluster, CLUSTER_LOG_ODDS, -CLUSTER_LOG_ODDS) > 0
