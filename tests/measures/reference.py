"""The measures of `docs/methods.md` and the standard signals of `docs/ranking.md`, the slow and obvious way."""

import math
from collections import Counter
from statistics import fmean

from rapidfuzz.distance import Levenshtein

CONTENT = "NEVAR"


def entropy(counts):
    counts = [count for count in counts if count]
    return -sum(count / sum(counts) * math.log(count / sum(counts)) for count in counts)


def mean(values):
    values = list(values)
    return fmean(values) if values else None


def association(counts, pair):
    """`counts` has the occurrences of each dependent and head."""
    observed, total = counts[pair], counts.total()
    first, second = (sum(n for other, n in counts.items() if other[side] == pair[side]) for side in (0, 1))
    cells = [
        (observed, first * second / total),
        (first - observed, first * (total - second) / total),
        (second - observed, (total - first) * second / total),
        (total - first - second + observed, (total - first) * (total - second) / total),
    ]
    expected, pmi = cells[0][1], math.log2(observed * total / first / second)
    return {
        "log_likelihood": math.copysign(2 * sum(o * math.log(o / e) for o, e in cells if o), observed - expected),
        "chi_squared": sum((o - e) ** 2 / e for o, e in cells if e),
        "pmi": pmi,
        "t_score": (observed - expected) / math.sqrt(observed),
        "dice": 2 * observed / (first + second),
        "log_dice": 14 + math.log2(2 * observed / (first + second)),
        "salience": pmi * math.log(observed),
        "head_dependence": entropy(n for other, n in counts.items() if other[0] == pair[0]),
        "head_partners": sum(other[1] == pair[1] for other in counts),
    }


def chao_shen(counts):
    size = sum(counts)
    coverage = 1 - min(counts.count(1), size - 1) / size
    shares = [coverage * count / size for count in counts]
    return sum(-p * math.log(p) / (1 - (1 - p) ** size) for p in shares)


def translation(words, occurrences, lexicon, default_translations):
    """An occurrence has each word's target tokens, and `lexicon` counts each word's in the whole corpus."""
    everywhere = sum(lexicon.values(), Counter())
    inside = [Counter(token for each in occurrences for token in each[slot]) for slot in range(len(words))]
    missing = [sum(not each[slot] for each in occurrences) for slot in range(len(words))]
    ranked = [sorted(lexicon[word], key=lambda token, word=word: (-lexicon[word][token], token)) for word in words]
    outside = [lexicon[word] - own for word, own in zip(words, inside, strict=True)]
    linked, links = [list(own.values()) for own in inside if own], sum(inside, Counter())
    content = [slot for slot, word in enumerate(words) if word[-1] in CONTENT]

    def surprisals(slots):
        return mean(
            -math.log((outside[slot][token] + everywhere[token] / everywhere.total()) / (outside[slot].total() + 1))
            for slot in slots
            for token in inside[slot].elements()
        )

    def usual(slot):
        most = max((outside[slot][token] for token in [*ranked[slot][:6], *inside[slot]]), default=0)
        return [token for token in ranked[slot][:6] if outside[slot][token] and outside[slot][token] >= 0.1 * most]

    def alike(slot, token):
        return max((Levenshtein.normalized_similarity(token, each) for each in usual(slot)), default=0)

    def literal(slot):
        return sum(token[:4] in {each[:4] for each in usual(slot)} for token in links.elements())

    sizes = [len({token for tokens in each for token in tokens}) for each in occurrences]
    return {
        "aligned": len(occurrences),
        "entropy": mean(map(entropy, linked)),
        "entropy_no_link_one": mean(entropy([*own.values(), n]) for own, n in zip(inside, missing, strict=True)),
        "entropy_no_link_many": mean(
            entropy([*own.values(), *[1] * n]) for own, n in zip(inside, missing, strict=True)
        ),
        "entropy_corrected": mean(map(chao_shen, linked)),
        "pda": mean(
            token in ranked[slot][:default_translations] for slot, own in enumerate(inside) for token in own.elements()
        ),
        "surprisal": surprisals(content),
        "noun_surprisal": surprisals(slot for slot, word in enumerate(words) if word[-1] == "N"),
        "unlinked_share": fmean(missing) / len(occurrences),
        "one_word_share": mean(size == 1 for size in sizes if size),
        "string_similarity": mean(alike(slot, token) for slot in content for token in links.elements()),
        "literal_share": fmean(min(literal(slot) / len(occurrences), 1) for slot in content),
    }


def standard_rank(value, values):
    """The value's middle rank among the values, on a scale with mean 0 and variance 1."""
    below, equal = sum(each < value for each in values), sum(each == value for each in values)
    return ((below + equal / 2) / len(values) - 0.5) * 12**0.5
