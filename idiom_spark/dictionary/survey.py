"""What a parsed corpus teaches about entries: tagged phrases in their shape, and word pairs that settle a slash."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame

from idiom_spark.candidates.relations import Relations
from idiom_spark.config import Reading
from idiom_spark.corpus import conll
from idiom_spark.corpus.blocks import Block
from idiom_spark.corpus.sentences import owned_sentences
from idiom_spark.corpus.trees import Trees
from idiom_spark.dictionary.lexicon import Lexicon, folded, load_lexicon, read_data
from idiom_spark.dictionary.reader import Tagged
from idiom_spark.dictionary.search import wording_of
from idiom_spark.dictionary.tables import SURVEY
from idiom_spark.execution.arrays import Array, Coded, expand, hashes, offsets_by, pack
from idiom_spark.schemas.packed import SEPARATOR, lemmas_of
from idiom_spark.text.languages.schemes import NAME, NOUN, PREPOSITION, WORD_CLASSES

PHRASES = 10_000
MAX_PHRASE_WORDS, MAX_SENTENCE_WORDS = 6, 9
MAX_DEPTH = 30


def survey_block(block: Block, pairs: list[str], language: str, reading: Reading) -> Iterator[pa.RecordBatch]:
    lexicon = load_lexicon(language)
    parsed = conll.parse_block(block, lexicon.language, reading)
    if not (owned := owned_sentences(block, parsed)):
        return
    trees = parsed.trees
    is_owned = (trees.sentence >= owned.start) & (trees.sentence < owned.stop)
    phrase, tags = _phrases(trees, is_owned, lexicon)
    order = hashes(pc.binary_join_element_wise(phrase, tags, SEPARATOR))
    kept = np.unique(order, return_index=True)[1][:PHRASES]
    yield SURVEY.batch(len(kept), order=order[kept], phrase=phrase.take(kept), tags=tags.take(kept), pair=None)

    forms = trees.form.map(lambda form: folded(form, lexicon))
    first = np.flatnonzero(forms.isin({pair.split(" ")[0] for pair in pairs}) & is_owned)
    first = first[first + 1 < trees.offsets[trees.sentence[first] + 1]]
    seen = pc.unique(pc.binary_join_element_wise(forms[first].strings(), forms[first + 1].strings(), " "))
    attested = seen.filter(pc.is_in(seen, pa.array(pairs, pa.string())))
    yield SURVEY.batch(len(attested), pair=attested, **SURVEY.null_but("pair"))


def sampled_phrases(survey: DataFrame) -> list[Tagged]:
    rows = survey.select("order", "phrase", "tags").dropna().distinct().orderBy("order").limit(PHRASES).collect()
    return [(tuple(row.phrase.split(SEPARATOR)), tuple(row.tags.split())) for row in rows]


def attested_pairs(survey: DataFrame) -> set[str]:
    return {row.pair for row in survey.select("pair").dropna().distinct().collect()}


def entry_tags(trees: Trees, lexicon: Lexicon) -> Coded:
    """The parser's tags as the ten of entries, or nothing for punctuation, symbols and foreign words."""
    data = read_data("tags")
    by_class = {WORD_CLASSES[name].decode(): tag for name, tag in data["classes"].items()}
    by_tag = {name: tag for tag, names in data["tags"].items() for name in names}
    classes = Coded.of_letters(trees.word_class)
    tags = trees.tag.combine(classes, lambda tag, word_class: by_tag.get(tag, by_class.get(word_class, "")))
    # Tag sets disagree on words such as `als`, and a variant's class should not depend on the parser.
    conjunctions = np.flatnonzero(trees.form.isin(lexicon.closed.get("Conj", "").split()))
    return tags.replaced(conjunctions, Coded.listing(["Conj"])[conjunctions * 0])


def _phrases(trees: Trees, is_owned: Array, lexicon: Lexicon) -> tuple[pa.Array, pa.Array]:
    """Noun and prepositional phrases, short sentences, and verbs in the infinitive with one or two of their phrases."""
    wording = wording_of(trees, lexicon)
    relations, tags = wording.relations, entry_tags(trees, lexicon)
    start, stop, is_whole = _subtrees(trees)
    # A phrase has neither an untagged word nor half a contraction. A sentence goes without its last mark.
    is_root, is_bad = trees.head < 0, tags.isin({""}) | trees.surface.isin({""})
    stop = stop - (is_root & is_bad[stop - 1])
    bad, verbs = (np.append(0, np.cumsum(each)) for each in (is_bad, relations.is_verb[:-1]))
    is_usable = is_whole & is_owned & (bad[stop] == bad[start])
    is_phrase = is_usable & (verbs[stop] == verbs[start]) & (stop - start <= MAX_PHRASE_WORDS)
    is_sentence = is_usable & is_root & (stop - start <= MAX_SENTENCE_WORDS)
    alone = np.flatnonzero(
        (is_phrase & np.isin(trees.word_class, (NOUN, NAME, PREPOSITION)) | is_sentence) & (stop - start > 1)
    )

    # An entry opens with a capital only if it is a sentence or starts with a noun.
    opening = trees.offsets[:-1][~np.isin(trees.word_class[trees.offsets[:-1]], (NOUN, NAME))]
    inside = trees.form.replaced(opening, trees.form[opening].map(str.lower))

    def joined(values: Coded, tops: Array, separator: str) -> pa.Array:
        row, token = expand(start[tops], stop[tops])
        return pack(values[token].strings(), offsets_by(row, len(tops)), separator)

    words = [pc.if_else(is_root[alone], joined(trees.form, alone, SEPARATOR), joined(inside, alone, SEPARATOR))]
    tagged = [joined(tags, alone, " ")]
    cited = _cited_verbs(relations, lexicon)
    for tops in _dependents(relations, is_phrase):
        verb, verb_tags = (each.take(relations.verb[tops[0]]) for each in cited)
        step, is_one_word = 1 if lexicon.language.verb_last else -1, pc.invert(pc.match_substring(verb, " "))
        own_words, own_tags = [joined(inside, top, SEPARATOR) for top in tops], [joined(tags, top, " ") for top in tops]
        words.append(pc.binary_join_element_wise(*[*own_words[::step], verb][::step], SEPARATOR).filter(is_one_word))
        tagged.append(pc.binary_join_element_wise(*[*own_tags[::step], verb_tags][::step], " ").filter(is_one_word))
    return pa.concat_arrays(words), pa.concat_arrays(tagged)


def _cited_verbs(relations: Relations, lexicon: Lexicon) -> tuple[pa.Array, pa.Array]:
    """Each token as an infinitive, and its tags. Some keep their auxiliary: `geschlagen werden`, `lösen können`."""
    tokens, words = relations.tokens[:-1], relations.words
    infinitive = words.whole_word[tokens].apply(lemmas_of).strings()
    is_auxiliary = relations.lemma_in(lexicon.auxiliaries) & relations.is_verb
    auxiliary = np.where(is_auxiliary[relations.head], relations.head, relations.child(is_auxiliary))[:-1]
    is_passive = (relations.is_passive & relations.is_a("past_participle"))[:-1]
    is_infinitive = pc.equal(words.form[tokens].strings(), infinitive).to_numpy(zero_copy_only=False)
    is_pair = (is_passive | is_infinitive) & (auxiliary >= 0)
    both = [words.form[tokens].strings(), infinitive.take(np.maximum(auxiliary, 0))]
    pair = pc.binary_join_element_wise(*both[:: 1 if lexicon.language.verb_last else -1], SEPARATOR)
    return pc.if_else(is_pair, pair, infinitive), pc.if_else(is_pair, "V V", "V")


def _dependents(relations: Relations, is_phrase: Array) -> list[list[Array]]:
    """The tops of single phrases that go with a verb, and of two in a row."""
    is_own = (relations.verb >= 0) & ~relations.plays("subject") & ~relations.has("particle")
    is_own &= (relations.first_conjunct == relations.tokens) & (relations.word_class != WORD_CLASSES["other"])
    tops = np.flatnonzero(is_phrase & is_own[:-1])
    has_next = relations.verb[tops[:-1]] == relations.verb[tops[1:]]
    return [[tops], [tops[:-1][has_next], tops[1:][has_next]]]


def _subtrees(trees: Trees) -> tuple[Array, Array, Array]:
    """Where the words below each token start and stop, and whether no others stand between them."""
    tokens = above = np.arange(len(trees))
    start, last, size = tokens.copy(), tokens.copy(), np.ones(len(trees), np.int64)
    for _ in range(MAX_DEPTH):
        above = trees.head[above]
        tokens, above = tokens[above >= 0], above[above >= 0]
        np.minimum.at(start, above, tokens)
        np.maximum.at(last, above, tokens)
        size += np.bincount(above, minlength=len(trees))
    return start, last + 1, size == last + 1 - start
