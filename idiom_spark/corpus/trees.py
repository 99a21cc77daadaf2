"""A batch of dependency trees in memory: what the reader hands to the patterns."""

from dataclasses import dataclass
from functools import cached_property

from idiom_spark.execution.arrays import Array, Coded, rows_of
from idiom_spark.text.languages.schemes import Scheme


@dataclass(frozen=True)
class Trees:
    """Parsed sentences as columns, with one entry for each word. A word's head is the word that it depends on."""

    offsets: Array  # where each sentence's words start
    head: Array  # index in the batch, -1 for a root
    form: Coded
    surface: Coded  # the token as written: `zum` for the `zu` of a contraction, and empty for its `dem`
    space_after: Array
    lemma: Coded
    tag: Coded
    word_class: Array  # a letter of `languages.schemes.WORD_CLASSES`, as a byte string
    features: Coded
    label: Coded  # lowercase
    scheme: Scheme

    def __len__(self) -> int:
        return len(self.head)

    @cached_property
    def sentence(self) -> Array:
        return rows_of(self.offsets)

    def has(self, role: str) -> Array:
        """Which words bear a label that the scheme lists under `role`."""
        return self.label.numbers(lambda label: self.scheme.plays(label, role), bool)

    def has_feature(self, name: str, value: str) -> Array:
        return self.features.matches(rf"(?i)(^|\|){name}=([^|]*,)?{value}([,|]|$)")

    def is_a(self, quality: str) -> Array:
        """Which words' tags or features say `quality`, one of those in `languages/tags.toml`."""
        tags, feature = self.scheme.quality(quality)
        return self.tag.isin(tags) | self.has_feature(*feature) if feature else self.tag.isin(tags)
