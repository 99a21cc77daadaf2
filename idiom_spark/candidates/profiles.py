"""What a sample of each expression's uses says of it: its headword, its shape, and where it begins and ends."""

from collections import defaultdict

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame

from idiom_spark.candidates.citations import GAP
from idiom_spark.candidates.headwords import Wordings, headword
from idiom_spark.config.signals import TRAITS
from idiom_spark.execution.arrays import Array, Coded, Groups, best, flatten, lists, offsets_by, places, rows_of, unpack
from idiom_spark.schemas.expressions import PROFILES
from idiom_spark.schemas.packed import SEPARATOR
from idiom_spark.text.languages import Language, load_language

MIN_RIVAL_SHARE, MAX_RIVALS = 0.5, 8
MIN_GAP_USES = 4
SLOT_VOTES = 10  # `son` stands for `mon` and `leur`, unless one of these is the rule
_DECLINED_BIT = list(TRAITS).index("declined_share")


def profiles(uses: DataFrame, language: str) -> DataFrame:
    samples = uses.where("sample.id is not null").select("sample.*")
    return PROFILES.from_groups(
        samples, "id", lambda rows: [_profiles(rows, load_language(language))], rows_at_once=200_000
    )


def _commonest(group: Array, values: Array, votes: Array | None = None) -> tuple[Array, Array]:
    """For each group, a row with its commonest value, and how many have it. The lowest value wins a tie."""
    same = Groups.by(group, Groups.by(values).of)
    first, count = same.first(), np.bincount(same.of)
    chosen = best(group[first], -(count if votes is None else np.bincount(same.of, votes)), -count)
    return first[chosen], count[chosen]


def _profiles(rows: pa.RecordBatch, language: Language) -> pa.RecordBatch:
    ids = rows["id"].to_numpy()
    groups = Groups.runs(ids)
    group, uses = groups.of, np.bincount(groups.of)

    def mean(values: Array) -> Array:
        return np.bincount(group, values) / uses

    def sameness(name: str) -> Array:
        """The chance that two uses have the same value (Simpson's index), which does not depend on their number."""
        same = Groups.by(group, Groups.by(rows[name].to_numpy()).of)
        return mean(np.bincount(same.of)[same.of] - 1) / np.maximum(uses - 1, 1)

    def usual(name: str, votes: Array | None = None) -> tuple[list[str], Array]:
        row, count = _commonest(group, Coded.of(rows[name]).alphabetical().codes, votes)
        return rows[name].take(row).to_pylist(), count / uses

    citation = Coded.of(pc.replace_substring(rows["citation"], GAP, "")).alphabetical()
    cited, wordings = _commonest(group, citation.codes, rows["votes"].to_numpy())
    is_cited, wording_share = citation.codes == citation.codes[cited][group], wordings / uses
    is_slot = Coded.of(rows["possessive"]).isin(language.slot_possessives)
    # A place that is always filled, but by different words, is a slot: `um … Uhr`.
    has_gap = pc.match_substring(rows["citation"], GAP).to_numpy(zero_copy_only=False)
    is_open = (mean(has_gap) == 1) & (uses >= MIN_GAP_USES)
    traits = {name: mean(rows["traits"].to_numpy() >> bit & 1) for bit, name in enumerate(TRAITS)}
    # Uses in other forms say nothing against the one that is printed.
    traits["declined_share"] = mean((rows["traits"].to_numpy() >> _DECLINED_BIT & 1) * is_cited) / wording_share
    columns = (
        uses.tolist(),
        pc.if_else(is_open, rows["citation"].take(cited), citation[cited].strings()).to_pylist(),
        traits["passive_share"],
        usual("verb", is_cited)[0],
        *usual("verb_form", is_cited),
        *usual("article"),
        *usual("possessive", is_cited * np.where(is_slot, SLOT_VOTES, 1)),
    )
    headwords = [headword(Wordings(*each), language) for each in zip(*columns, _frames(rows, groups), strict=True)]
    numbers = {name: rows[name].to_numpy() for name in ("opening", "host", "rarest")}
    _, host_uses = _commonest(group, numbers["host"], numbers["host"] != 0)
    highest = {
        name: np.maximum.reduceat(rows[name].to_numpy(), groups.first()) for name in ("before_merging", "left", "right")
    }
    return PROFILES.batch(
        groups.size,
        id=ids[groups.first()],
        expression=headwords,
        words=usual("words")[0],
        **highest,
        rarest_word=mean(numbers["rarest"]),
        **traits,
        wording_share=wording_share,
        **{f"same_{name}": sameness(name) for name in ("before", "after", "governor")},
        repetition=(_commonest(group, numbers["opening"])[1] - 1) / uses,
        borrowed_share=np.where(mean(numbers["host"] != 0) > 0, host_uses / uses, 0.0),
        **_rivals(rows, groups, uses),
    )


def _frames(rows: pa.RecordBatch, groups: Groups) -> list[dict[str, int]]:
    strings, offsets = unpack(rows["frame"], SEPARATOR)
    items = Coded.of(strings)
    same = Groups.by(group := groups.of[rows_of(offsets)], items.codes)
    first, frames = same.first(), defaultdict[int, dict[str, int]](dict)
    for own, item, count in zip(
        group[first].tolist(), strings.take(first).to_pylist(), np.bincount(same.of).tolist(), strict=True
    ):
        if item:
            frames[own][item] = count
    return [frames.get(own, {}) for own in range(groups.size)]


def _rivals(rows: pa.RecordBatch, groups: Groups, uses: Array) -> dict[str, pa.Array]:
    """The other expressions that share words with many of each one's uses."""
    rivals, offsets = flatten(rows["rivals"])
    group, rival = groups.of[rows_of(offsets)], rivals.to_numpy()
    same = Groups.by(group, Groups.by(rival).of)
    group, rival = group[same.first()], rival[same.first()]
    share = np.minimum(np.bincount(same.of, minlength=same.size) / uses[group], 1)
    kept = (share >= MIN_RIVAL_SHARE) & (places(group, -share, rival) < MAX_RIVALS)
    offsets = offsets_by(group[kept], groups.size)
    return {"rivals": lists(pa.array(rival[kept]), offsets), "rival_shares": lists(pa.array(share[kept]), offsets)}
