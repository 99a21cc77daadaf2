"""The expressions that a file in PARSEME's cupt format marks."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from idiom_spark.dictionary.lexicon import Lexicon
from idiom_spark.dictionary.slots import REFLEXIVE, Variant
from idiom_spark.errors import InputError

COLUMNS = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC PARSEME:MWE"
_TAGS = {"NOUN": "N", "PROPN": "N", "VERB": "V", "AUX": "V", "ADP": "Prep", "DET": "Det", "ADJ": "Adj"}


class Word(NamedTuple):
    id: int
    form: str
    lemma: str
    tag: str


class Marked(NamedTuple):
    sentence: int  # from 0
    category: str
    words: tuple[Word, ...]


def is_cupt(name: str) -> bool:
    return name.lower().removesuffix(".gz").removesuffix(".bz2").endswith(".cupt")


def read_marked(lines: Sequence[str], file: str) -> Iterator[Marked]:
    names, sentence = COLUMNS.split(), 0
    categories: dict[str, str] = {}
    words: dict[str, list[Word]] = defaultdict(list)
    has_words = False
    for number, line in enumerate([*lines, ""], 1):
        if line.replace(" ", "").startswith("#global.columns="):
            names = line.partition("=")[2].split()
        elif not line.strip():
            yield from (Marked(sentence, categories.get(code, ""), tuple(own)) for code, own in words.items())
            sentence, categories, words, has_words = sentence + has_words, {}, defaultdict(list), False
        elif (cells := line.rstrip().split("\t"))[0].isdecimal():
            row, has_words = dict(zip(names, cells, strict=False)), True
            if not {"FORM", "PARSEME:MWE"} <= row.keys():
                raise InputError(
                    f"{file}, line {number}: found {len(cells)} tab-separated columns, and no PARSEME:MWE among them. "
                    "A cupt file marks its expressions in the eleventh."
                )
            for mark in row["PARSEME:MWE"].split(";") if row["PARSEME:MWE"] not in ("*", "_") else ():
                code, _, category = mark.partition(":")
                categories[code] = categories.get(code) or category
                words[code].append(_word(int(cells[0]), row))


def _word(number: int, row: dict[str, str]) -> Word:
    lemma = row.get("LEMMA", "_")
    is_reflexive = "Reflex=Yes" in row.get("FEATS", "") and "Poss=Yes" not in row["FEATS"]
    lemma = REFLEXIVE if is_reflexive else row["FORM"] if lemma == "_" else lemma.partition("|")[0] or lemma
    lemma = row["FORM"] if "+" in lemma[1:] else lemma  # a contraction's, such as `zu+der`
    tag = "Ptk" if row.get("DEPREL", "").endswith(("prt", "svp")) else _TAGS.get(row.get("UPOS", ""), "Adv")
    return Word(number, row["FORM"], lemma, tag)


def marked_variants(marked: Sequence[Marked], lexicon: Lexicon) -> tuple[list[Variant], dict[str, str]]:
    """The variants, and each expression's commonest category. Uses with the same lemmas are one expression."""
    uses: dict[tuple[str, ...], list[Marked]] = defaultdict(list)
    for each in marked:
        uses[tuple(sorted(word.lemma.lower() for word in _cited_order(each.words, lexicon)))].append(each)
    variants, categories = {}, {}
    for own in uses.values():
        name = Counter(_citation(each.words, lexicon) for each in own).most_common(1)[0][0]
        categories[name] = Counter(each.category for each in own).most_common(1)[0][0]
        for each in own:
            words = _cited_order(each.words, lexicon)
            lemmas, tags = tuple(word.lemma for word in words), tuple(word.tag for word in words)
            variants[name, lemmas, tags] = Variant(name, name, lemmas, tags, is_lemmas=True)
    return list(variants.values()), categories


def _cited_order(words: Sequence[Word], lexicon: Lexicon) -> list[Word]:
    """A verb-last language has the verb last. Others have it first, where it goes with a noun alone."""
    if lexicon.language.verb_last:
        *others, last = sorted(words, key=lambda word: (word.tag == "V", word.tag == "Ptk"))
        if lexicon.language.particle_prefix and others and (others[-1].tag, last.tag) == ("Ptk", "V"):
            particle = others.pop().form.lower()
            last = last._replace(lemma=particle + last.lemma.removeprefix(particle))
        return [*others, last]
    is_turned = len(words) == 2 and (words[0].tag, words[1].tag) == ("N", "V")
    return list(words[::-1] if is_turned else words)


def _citation(words: Sequence[Word], lexicon: Lexicon) -> str:
    def cited(word: Word) -> str:
        is_capital = word.tag == "N" and lexicon.language.capital_nouns
        text = word.lemma if word.tag == "V" else word.form
        return text if is_capital or word.lemma[:1].isupper() else text.lower()

    return " ".join(map(cited, _cited_order(words, lexicon)))
