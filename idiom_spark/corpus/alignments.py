"""From the config's `alignments` to the pairs table."""

from collections.abc import Hashable, Sequence

from pyspark.sql import DataFrame, SparkSession

from idiom_spark.config import Alignment, Config, Direction
from idiom_spark.corpus.blocks import Block, Layout, read_blocks
from idiom_spark.corpus.giza import read_giza
from idiom_spark.corpus.pairs import Aligned
from idiom_spark.corpus.parts import Corpus, Part
from idiom_spark.corpus.pharaoh import read_pharaoh
from idiom_spark.execution.frames import union
from idiom_spark.schemas import PAIRS


def _kind_of_pharaoh(block: Block) -> Hashable:
    """A line's number is its pair's id, so small files are read together only if they are joined by letters."""
    has_ids = any(b"\t" in block.data.get(role, b"") for role in ("links", "reverse_links"))
    return has_ids if block.part.settings.join == "letters" else None


PHARAOH_LAYOUT = Layout(lines=20_000, kind=_kind_of_pharaoh)
GIZA_LAYOUT = Layout(lines=30_000, margin=3, kind=lambda block: block.data[next(iter(block.data))][:1] == b"#" or None)


def link_roles(alignment: Alignment, direction: Direction) -> list[str]:
    """The settings that name the links that a direction needs."""
    forward, reverse = ("giza", "reverse_giza") if alignment.is_giza else ("links", "reverse_links")
    return {"source-to-target": [forward], "target-to-source": [reverse]}.get(direction, [forward, reverse])


def alignment_parts(corpus: Corpus, config: Config) -> list[Part]:
    parts = []
    for index, alignment in enumerate(config.alignments):
        settings = Aligned(
            language=alignment.language,
            encoding=alignment.encoding or config.reading.encoding,
            first_index=alignment.first_index,
            direction=config.direction_of(alignment),
            join=alignment.join,
            entry=sum(earlier.language == alignment.language for earlier in config.alignments[:index]),
        )
        roles = link_roles(alignment, settings.direction)
        texts = [role for role in ("source", "target", "text") if getattr(alignment, role)]
        # MGIZA deals the pairs out to its parts differently in each direction, so those are matched by content.
        for together in [[role] for role in roles] if alignment.is_giza else [roles + texts]:
            parts += corpus.parts({role: getattr(alignment, role) for role in together}, settings)
    return parts


def read_pairs(spark: SparkSession, parts: Sequence[Part]) -> DataFrame:
    giza = [part for part in parts if len(part.inputs) == 1]
    pharaoh = [part for part in parts if len(part.inputs) > 1]
    formats = ((giza, GIZA_LAYOUT, read_giza), (pharaoh, PHARAOH_LAYOUT, read_pharaoh))
    frames = [read_blocks(spark, some, layout, handle, PAIRS) for some, layout, handle in formats if some]
    return union(frames)
