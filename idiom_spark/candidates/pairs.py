"""The broad patterns: any two content words that the tree connects, with the markers between them."""

from collections.abc import Iterator, Sequence

import numpy as np

from idiom_spark.candidates.nodes import Flag, Nodes, Role, is_content, stretches
from idiom_spark.candidates.relations import Relations
from idiom_spark.execution.arrays import Array, first_by, marked
from idiom_spark.text.languages.schemes import ADJECTIVE, ADVERB, NAME, NOUN, OTHER, VERB

MAX_BINOMIAL_SPAN = 3  # `Kopf und Kragen`, `the ins and the outs`


def pairs(nodes: Nodes, relations: Relations, taken: Sequence[Array]) -> Iterator[tuple[str, Array]]:
    """Each pattern's name with rows of tokens in citation order. `taken` has the edges that other patterns match."""
    role, size, word_class = nodes.role, len(nodes.role), relations.word_class
    is_word = is_content(role) & np.isin(word_class, (NOUN, NAME, VERB, ADJECTIVE, ADVERB, OTHER))
    is_word &= nodes.flags & Flag.PRONOUN == 0
    stretch = stretches(role, np.append(relations.trees.sentence, -1))
    child = np.flatnonzero(is_word & is_word[nodes.parent] & (stretch == stretch[nodes.parent]))
    head = nodes.parent[child]
    edges = np.concatenate([np.zeros((0, 2), np.int64), *taken])
    is_free = ~np.isin(_edge_ids(head, child, size), _edge_ids(edges[:, 0], edges[:, 1], size))
    # Universal Dependencies hang the copula on its predicate, and in `the study carried out` the noun is the head.
    is_clause = relations.plays("relative_clause") | relations.plays("participle_clause")
    has_part = marked(nodes.parent[np.isin(role, (Role.OBJECT, Role.MARKER))], size)
    is_turned = relations.has("copula")[child] | (
        (is_clause & relations.is_verb & ~has_part)[child] & relations.is_noun[head]
    )
    head, child = np.where(is_turned, child, head)[is_free], np.where(is_turned, head, child)[is_free]
    is_antecedent = is_turned[is_free] & ~relations.has("copula")[head]

    is_marker = np.isin(role, Role.MARKERS) & (nodes.parent >= 0)
    markers = np.flatnonzero(is_marker)
    first = first_by(nodes.parent[markers], markers, size)[child]
    last = first_by(nodes.parent[markers[::-1]], markers[::-1], size)[child]
    first, last = (np.where(is_antecedent, -1, each) for each in (first, last))
    names = np.where(is_antecedent, "Obl-V", _names(nodes, word_class, head, child, first))

    # Markers keep their side of their word, and a verb takes its place in the citation form.
    tokens = np.column_stack([head, child, first, np.where(last != first, last, -1)])
    order = np.where(tokens >= 0, tokens, 2 * size)
    is_verbal = (word_class[head] == VERB) & (names != "Coord")
    order[is_verbal, 0] = np.where(relations.language.verb_last | (names[is_verbal] == "S-V"), size, -1)
    tokens = np.take_along_axis(tokens, order.argsort(axis=1), axis=1)
    sizes = (tokens >= 0).sum(axis=1)
    for name in sorted(set(np.unique(names)) - {""}):
        for length in (2, 3, 4):
            yield str(name), tokens[(names == name) & (sizes == length), :length]


def _edge_ids(first: Array, second: Array, size: int) -> Array:
    return np.minimum(first, second) * size + np.maximum(first, second)


def _names(nodes: Nodes, word_class: Array, head: Array, child: Array, marker: Array) -> Array:
    """The pattern of each edge, or nothing for one that joins two clauses or the items of a list."""
    role, on_verb, is_verb = nodes.role[child], word_class[head] == VERB, word_class[child] == VERB
    is_nominal = np.isin(word_class[child], (NOUN, NAME))
    is_clause = marked(nodes.parent[nodes.role == Role.SUBJECT], len(nodes.role)) | (nodes.flags & Flag.FINITE > 0)
    is_binomial = (nodes.role[marker] == Role.COORDINATOR) & (child - head <= MAX_BINOMIAL_SPAN)
    names = [
        ("Coord", (role == Role.CONJUNCT) & is_binomial),
        ("", (role == Role.CONJUNCT) | (nodes.role[marker] == Role.COORDINATOR)),
        ("V-V", on_verb & is_verb & ~is_clause[child] & (role == Role.COMPLEMENT)),
        ("", is_verb),
        ("S-V", on_verb & (role == Role.SUBJECT) & (word_class[child] == NOUN)),
        ("", role == Role.SUBJECT),
        ("Obl-V", on_verb & is_nominal),
        ("Adv-V", on_verb),
        ("N-PP", is_nominal & (role != Role.MODIFIER)),
    ]
    return np.select([is_it for _, is_it in names], [name for name, _ in names], "Mod")
