"""From expanded entries to the table `entries`: tags, classes, and the reason where there is no class."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import pyarrow as pa

from idiom_spark.dictionary.expansion import Expansion, Frame, is_one_word, words_of
from idiom_spark.dictionary.grammar import CLASSES, COMMA_TAG, construction_of, majority
from idiom_spark.dictionary.reader import Entry
from idiom_spark.dictionary.shorthand import COMMA, ELLIPSIS
from idiom_spark.dictionary.tables import ENTRIES
from idiom_spark.dictionary.tagger import Tagger
from idiom_spark.lexicons.ding import VERB_MARKS

REFUSED, ONE_WORD, NOT_TAGGED, NO_RULE, NO_MAJORITY = "refused", "one word", "not tagged", "no rule", "no majority"


def entry_rows(entries: Sequence[Entry], expansions: Sequence[Expansion], tagger: Tagger) -> pa.RecordBatch:
    different = list({tuple(words_of(frame)): None for each in expansions for frame in each.frames})
    tags = dict(zip(different, tagger.tag(different), strict=True))
    verb_last = tagger.lexicon.language.verb_last
    rows = [row for each in zip(entries, expansions, strict=True) for row in _rows(*each, tags, verb_last)]
    return ENTRIES.batch(len(rows), **dict(zip(ENTRIES.columns, map(list, zip(*rows, strict=True)), strict=False)))


def _rows(
    entry: Entry, expansion: Expansion, tags_of: dict[Frame, tuple[str, ...]], verb_last: bool
) -> Iterator[tuple[Any, ...]]:
    named = entry.text, entry.line, entry.marks
    if expansion.refusal:
        yield *named, None, None, None, None, None, None, False, f"{REFUSED}: {expansion.refusal}"
        return
    # Of `(glatt) hämmern`, only `glatt hämmern` is an expression, and so only that has a vote.
    votes = [index for index, frame in enumerate(expansion.frames) if not is_one_word(frame)]
    if not votes and not entry.may_be_one_word:
        return
    tags = [tags_of[tuple(words_of(frame))] for frame in expansion.frames]
    rules = [construction_of(_with_commas(*each), verb_last) for each in zip(expansion.frames, tags, strict=True)]
    classes = [rule and rule.construction_class for rule in rules]
    winner = majority([classes[index] for index in votes])
    reason = None if winner else _reason([classes[index] for index in votes], [tags[index] for index in votes])
    for frame, own_tags, rule, own_class in zip(expansion.frames, tags, rules, classes, strict=True):
        variant = " ".join(word for word in frame if word != ELLIPSIS).replace(" ,", ",")
        described = variant, " ".join(frame), " ".join(own_tags) or None, rule and rule.rule, own_class
        yield *named, *described, winner, expansion.is_doubtful, reason


def _with_commas(frame: Frame, tags: tuple[str, ...]) -> tuple[str, ...]:
    if COMMA not in frame or not tags:
        return tags
    remaining = iter(tags)
    return tuple(COMMA_TAG if word == COMMA else next(remaining) for word in frame if word != ELLIPSIS)


def _reason(classes: list[str | None], tags: list[tuple[str, ...]]) -> str:
    if not classes:
        return ONE_WORD
    if not tags[0]:
        return f"{NOT_TAGGED}: this language needs --corpus or --tagged"
    if 2 * classes.count(None) > len(classes):
        return f"{NO_RULE}: {' '.join(tags[classes.index(None)])}"
    counts = sorted(Counter(each or "none" for each in classes).items())
    return f"{NO_MAJORITY}: {', '.join(f'{count} {name}' for name, count in counts)}"


def entry_counts(rows: pa.RecordBatch) -> dict[str, Any]:
    entries = rows.select(["entry", "marks", "entry_class", "doubtful", "reason"]).to_pandas().drop_duplicates("entry")
    verbs = entries[entries["marks"].fillna("").map(lambda marks: not VERB_MARKS.isdisjoint(marks.split()))]
    classes = entries["entry_class"].value_counts()
    return {
        "entries": len(entries),
        "variants": len(rows) - rows["variant"].null_count,
        "doubtful": int(entries["doubtful"].sum()),
        "classes": {name: int(classes.get(name, 0)) for name in CLASSES},
        "reasons": dict(Counter(reason.partition(":")[0] for reason in entries["reason"].dropna()).most_common()),
        "marked_verbs": {"entries": len(verbs), "classed": int(verbs["entry_class"].notna().sum())},
    }
