"""A batch of stored sentences, unpacked for the kernels that look for whole expressions in them.

A use of an expression is a row of MAX_PATTERN_WORDS tokens, filled up with -1. Arrays of tokens end in one entry for
"no token", so that -1 can be looked up like any index.
"""

from collections.abc import Iterator
from functools import cached_property, partial, reduce
from operator import or_

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from idiom_spark.candidates.nodes import Flag, Role, is_content, stretches
from idiom_spark.candidates.words import speller
from idiom_spark.config import MAX_PATTERN_WORDS
from idiom_spark.corpus.repeats import PLACE
from idiom_spark.execution.arrays import (
    Array,
    Coded,
    expand,
    flatten,
    marked,
    offsets_by,
    rows_of,
    unpack,
    unpack_records,
)
from idiom_spark.execution.batches import Batches, in_chunks
from idiom_spark.schemas.packed import NODE_RECORD, POSITION_BITS, SEPARATOR, lemmas_of
from idiom_spark.text.casing import lower_strings
from idiom_spark.text.languages import Language
from idiom_spark.text.languages.schemes import NAME, NOUN, OTHER, PREPOSITION, VERB

CHUNK_BYTES = 32 * 2**20
MAX_CANDIDATES = 5_000_000  # of seeds, and of sequences
SLOTS = np.arange(MAX_PATTERN_WORDS)


def marking_repeats(sentences: DataFrame, repeats: DataFrame) -> DataFrame:
    """The sound sentences, with whether each `is_repeat`."""
    marked = sentences.where(F.col("problem").isNull()).join(
        repeats.withColumn("is_repeat", F.lit(True)), PLACE, "left"
    )
    return marked.withColumn("is_repeat", F.col("is_repeat").isNotNull())


def most_frequent(candidates: DataFrame) -> DataFrame:
    """Every task holds the candidates, so on a huge corpus the rarest go without."""
    if candidates.count() <= MAX_CANDIDATES:
        return candidates
    return candidates.orderBy(F.desc("evidence"), "id").limit(MAX_CANDIDATES)


def unpacked(batches: Batches, language: Language, repairs: pa.Table) -> Iterator["Sentences"]:
    return (Sentences(rows, language, repairs) for rows in in_chunks(batches, CHUNK_BYTES))


def entries_of(members: Array) -> tuple[Array, Array]:
    """The use and the token of each word of these uses."""
    use, slot = np.nonzero(members >= 0)
    return use, members[use, slot]


def any_of(flags: Array) -> Array:
    """Whether each use has a word with the flag. On so few columns, this is several times as fast as `any`."""
    return reduce(or_, flags.T)


def holds(members: Array, use: Array, token: Array) -> Array:
    """Whether each use has the token beside it."""
    return any_of(members[use] == token[:, None]) & (token >= 0)


def last_of(members: Array) -> Array:
    """The token in each use's last slot."""
    return members[np.arange(len(members)), (members >= 0).sum(axis=1) - 1]


def first_where(members: Array, wanted: Array) -> Array:
    """Each use's first token among the wanted, or -1."""
    return np.where(any_of(wanted), members[np.arange(len(members)), wanted.argmax(axis=1)], -1)


class Sentences:
    def __init__(self, rows: pa.RecordBatch, language: Language, repairs: pa.Table) -> None:
        self.rows, self.language = rows, language
        words, self.offsets = unpack(rows["words"], SEPARATOR)
        self.size, parsed = len(words), Coded.of(words)
        wrong = pc.index_in(parsed.dictionary, repairs["word"])
        right = pc.coalesce(repairs["repaired"].take(wrong), parsed.dictionary).combine_chunks()
        self.word = Coded(parsed.codes, right).extended(Coded.listing([f"/{OTHER.decode()}"]))
        self.word_class = self.word.numbers(lambda word: word[-1], "S1")
        nodes, _ = unpack_records(rows["nodes"], NODE_RECORD)
        self.parent = np.append(np.where(nodes["parent"] != 0, np.arange(self.size) + nodes["parent"], -1), -1)
        self.role = np.append(nodes["role"], np.uint8(Role.PUNCTUATION))
        self.flags = np.append(nodes["flags"], np.uint16(0))
        self.sentence = np.append(rows_of(self.offsets), -1)
        self.is_content = is_content(self.role)
        self.is_verb = self.is_content & (self.word_class == VERB)
        self.is_noun = self.is_content & ((self.word_class == NOUN) | (self.word_class == NAME))

    def has(self, flag: int) -> Array:
        return self.flags & flag > 0

    def plays(self, *roles: int) -> Array:
        return np.isin(np.arange(Role.PUNCTUATION + 1), roles)[self.role]

    @cached_property
    def stretch(self) -> Array:
        return stretches(self.role, self.sentence)

    @cached_property
    def is_evidence(self) -> Array:
        """By sentence."""
        return ~self.rows["is_repeat"].to_numpy(zero_copy_only=False)

    @cached_property
    def _written(self) -> Coded:
        return Coded.of(unpack(self.rows["text"], SEPARATOR)[0]).extended(Coded.listing([" "]))

    @cached_property
    def space_after(self) -> Array:
        return self._written.matches(" $")

    @cached_property
    def surface(self) -> Coded:
        """Each token as written: `zum` for the `zu` of a contraction, and nothing for its `dem`."""
        return self._written.apply(lambda texts: pc.utf8_rtrim(texts, " "))

    @cached_property
    def form(self) -> Coded:
        """The surface in today's spelling, and in lower case unless it is a noun that calls for more."""
        return self.surface.apply_with(Coded.of_letters(self.word_class), speller(self.language.code).form)

    @cached_property
    def lemma(self) -> Coded:
        """A verb has its particle only if the two are one word."""
        lemma = self.word.apply(lemmas_of)
        if self.language.particle_prefix:
            return lemma
        verbs = self.parent[self.role == Role.PARTICLE]
        return lemma.replaced(verbs, lemma[verbs].map(lambda text: text.rpartition(" ")[0] or text))

    @cached_property
    def lemma_id(self) -> Array:
        return self.lemma.apply(partial(lower_strings, language=self.language)).hashes()

    @cached_property
    def norm(self) -> Coded:
        """What a token counts as in a sequence: its form, but the lemma of what varies freely."""
        varies = np.isin(self.word_class, (VERB, PREPOSITION)) | self.surface.isin({""}) | self.plays(Role.NEGATION)
        norm = self.form.replaced(varying := np.flatnonzero(varies), self.lemma[varying])
        language = self.language
        for role, cited in ((Role.POSSESSIVE, language.cited_possessive), (Role.REFLEXIVE, language.cited_reflexive)):
            tokens = np.flatnonzero((self.role == role) & bool(cited))
            norm = norm.replaced(tokens, Coded.listing([cited])[tokens * 0])
        for letters, same in language.same_letters.items():
            norm = norm.apply(partial(pc.replace_substring, pattern=letters, replacement=same))
        return norm.apply(partial(lower_strings, language=language))

    @cached_property
    def norm_id(self) -> Array:
        return self.norm.hashes()

    @cached_property
    def is_infinitive_marker(self) -> Array:
        return (self.role == Role.MARKER) & (self.parent == np.arange(self.size + 1) + 1) & self.is_verb[self.parent]

    @cached_property
    def is_plain(self) -> Array:
        """Whether each token is a number, or its own lemma."""
        return (self.norm_id == self.lemma_id) | self.surface.matches(r"^\d") | self.has(Flag.NUMBER)

    @cached_property
    def is_named(self) -> Array:
        return self.has(Flag.CAPITAL) | (self.word_class == NAME)

    @cached_property
    def is_uncapitalised(self) -> Array:
        """A noun that lacks the capital which others in its sentence have: taggers take `klipp` for one."""
        is_capital = self.surface.matches(r"^\p{Lu}") & self.is_noun
        is_cased = marked(self.sentence[is_capital], len(self.rows) + 1)[self.sentence]
        return self.is_noun & self.surface.matches(r"^\p{Ll}") & is_cased & self.language.capital_nouns

    @cached_property
    def is_attribute_marker(self) -> Array:
        """The `de` of `la crisis de las vacas locas` ties one noun to another, and belongs to neither."""
        is_genitive = self.plays(Role.MARKER) & self.lemma.isin({self.language.genitive})
        is_fused = ~self.form.isin({self.language.genitive}) & ~self.form.matches("['’]$")
        has_article = marked(self.parent[self.role == Role.ARTICLE], self.size + 1)[self.parent] | is_fused
        refers = has_article | self.has(Flag.PLURAL)[self.parent]  # unlike the noun of `de primera mano`
        return is_genitive & refers & (self.is_noun & self.is_noun[self.parent])[self.parent]

    @cached_property
    def _children(self) -> tuple[Array, Array]:
        children = np.flatnonzero((self.parent >= 0) & (self.role < Role.HYPHEN))
        children = children[np.argsort(self.parent[children], kind="stable")]
        return children, offsets_by(self.parent[children], self.size + 1)

    def children(self, tokens: Array) -> tuple[Array, Array]:
        """Every dependent and function word of these tokens, beside the index of its token."""
        children, offsets = self._children
        index, place = expand(offsets[tokens], offsets[tokens + 1])
        return index, children[place]

    def dependents(self, members: Array) -> tuple[Array, Array]:
        """The use and the token of every word that hangs on a use without being one of its words."""
        use, token = entries_of(members)
        index, child = self.children(token)
        outside = ~holds(members, use[index], child)
        return use[index[outside]], child[outside]

    def is_root(self, members: Array) -> Array:
        """Which words of each use have no parent in it."""
        parents = self.parent[members]
        inside = np.zeros(members.shape, bool)
        for slot in SLOTS:
            inside |= parents == members[:, slot, None]
        return (members >= 0) & ~(inside & (parents >= 0))

    def verb(self, members: Array) -> Array:
        """The verb that heads each use, or -1."""
        is_verb = self.is_verb[members]
        top = first_where(members, is_verb & self.is_root(np.where(is_verb, members, -1)))
        return np.where(top >= 0, top, first_where(members, is_verb))

    @cached_property
    def seeds(self) -> pa.StructArray:
        """The occurrences of all patterns."""
        return self.rows["occurrences"].flatten()

    def members_of(self, seeds: Array) -> Array:
        """The tokens of these occurrences."""
        sentence = rows_of(flatten(self.rows["occurrences"])[1])[seeds]
        positions, size = (self.seeds.field(name).to_numpy()[seeds, None] for name in ("positions", "size"))
        tokens = self.offsets[sentence, None] + (positions >> SLOTS * POSITION_BITS & 2**POSITION_BITS - 1)
        return np.where(size > SLOTS, tokens, -1)

    def drawn(self, token: Array, expression: Array, share: Array) -> Array:
        """Which uses are in a random sample of this share of their expression's, whatever the batch."""
        sentence = self.sentence[token]
        luck = (self.rows["sentence_id"].to_numpy()[sentence] ^ expression) * np.int64(0x2545F4914F6CDD1D)
        return self.is_evidence[sentence] & ((luck.view(np.uint64) >> np.uint64(40)) < share * 2**24)
