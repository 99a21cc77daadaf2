"""What can be wrong with a config beyond its single settings."""

from collections.abc import Iterator
from pathlib import Path

from idiom_spark.config import BUILT_IN_PATTERNS, ENTRY_PATTERNS, NARROW_PATTERNS, Config
from idiom_spark.config.signals import KIN, SCORES, SIGNALS, TRANSLATION, VECTORS
from idiom_spark.corpus.alignments import link_roles
from idiom_spark.corpus.parts import path_mistakes
from idiom_spark.pipelines.entry_finder import entry_files

PATH_SETTINGS = ("source", "target", "originals", "text", "links", "reverse_links", "giza", "reverse_giza")


def config_mistakes(config: Config, folder: Path) -> Iterator[str]:
    """What is wrong between the settings, or with the files that they name."""
    yield from path_mistakes(folder, "parses", config.parses)
    for number, alignment in enumerate(config.alignments, start=1):
        for role in PATH_SETTINGS:
            yield from path_mistakes(folder, f"alignments[{number}].{role}", getattr(alignment, role))
        direction = config.direction_of(alignment)
        for role in link_roles(alignment, direction):
            if not getattr(alignment, role):
                has = "source-to-target" if role.startswith("reverse") else "target-to-source"
                yield (
                    f"alignments[{number}]: the direction {direction} needs `{role}`. Add it, "
                    f"or use the links that there are: --set alignments.{alignment.language}.direction={has}"
                )
    if release := config.candidates.entries:
        for mistake in path_mistakes(folder, "candidates.entries", [entry_files(release)]):
            yield f"{mistake}. Name a release of the job `dictionary`, such as OUT/dictionary/latest"
    if config.vectors.pretrained:
        yield from path_mistakes(folder, "vectors.pretrained", [config.vectors.pretrained])
        if not config.vectors.enabled:
            yield "vectors.pretrained: has no effect without `vectors.enabled = true`"
    for name in sorted({*config.ranking.weights, *config.ranking.figurative_weights} & VECTORS.keys()):
        if not config.vectors.enabled:
            yield f"ranking: a weight for {name} needs `vectors.enabled = true`"
    own = [pattern.name for pattern in config.patterns]
    names, taken = list(dict.fromkeys([*BUILT_IN_PATTERNS, *own])), [*NARROW_PATTERNS, *ENTRY_PATTERNS, *own]
    for name in sorted({name for name in own if taken.count(name) > 1}):
        yield f"patterns: there already is a pattern named {name}"
    for name in config.candidates.patterns or ():
        if name not in names:
            yield f"candidates.patterns: {name!r} is not one of {', '.join(names)}"
    if config.ranking.by not in measures_of(config):
        needed = "`vectors.enabled = true`" if config.ranking.by in VECTORS else "alignments"
        yield f"ranking.by: {config.ranking.by} needs {needed}"


def measures_of(config: Config) -> dict[str, int]:
    """The measures that this config gives values to, each with its direction."""
    absent = {*(() if config.alignments else TRANSLATION | KIN), *(() if config.vectors.enabled else VECTORS)}
    directions = {name: measure.direction for name, measure in (SCORES | SIGNALS).items() if name not in absent}
    return directions | {"frequency": 1}
