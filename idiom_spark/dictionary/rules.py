"""Tagging without training: look each word up, and let the shape of an entry choose among its kinds."""

from collections.abc import Sequence

from idiom_spark.dictionary.lexicon import TAG_OF_KIND, Kinds, Lexicon, base_of, kinds_of

NOMINAL = {"N", "Attr"}
OPENS_PHRASE = {"Det", "Prep", "Pron", "NA", "Ptk"}


def tags_by_lookup(words: Sequence[str], lexicon: Lexicon) -> list[str]:
    """Each word's likeliest tag, wherever it stands."""
    return [TAG_OF_KIND[(kinds_of(word, lexicon) or ("N",))[0]] for word in words]


def tags_by_rules(words: Sequence[str], lexicon: Lexicon) -> list[str]:
    return [TAG_OF_KIND[kind] for kind in kinds_by_rules(words, lexicon)]


def kinds_by_rules(words: Sequence[str], lexicon: Lexicon) -> list[str]:
    options = [kinds_of(word, lexicon) or ("N",) for word in words]
    choose = _verb_last if lexicon.language.verb_last else _verb_first
    chosen = [""] * len(words)
    # From the end, as what follows a word says most about it.
    for index in reversed(range(len(words))):
        chosen[index] = choose(index, words, options, chosen[index + 1 :], lexicon)
    return chosen


def _verb_last(index: int, words: Sequence[str], options: list[Kinds], after: list[str], lexicon: Lexicon) -> str:
    word, kinds, following = words[index], options[index], after[0] if after else ""
    before = options[index - 1] if index else ()
    if word.lower() == lexicon.infinitive_marker:
        is_last_after_verb = not after and before[:1] == ("V",)  # `führen zu`
        return "Prep" if following in (*NOMINAL, "Det", "Pron", "NA") or is_last_after_verb else "Ptk"
    if word in lexicon.paired_conjunctions and lexicon.paired_conjunctions[word] in map(str.lower, words[:index]):
        return "Conj"
    if kinds[0] == "N" and len(kinds) > 1:
        return _capitalised(index, word, kinds, after, lexicon)
    if "Det" in kinds and following in NOMINAL:
        return "Det"
    if "Attr" in kinds and following in NOMINAL:
        follows_subject = index == 1 and before[0] == "Pron" and not {"V", "Fin"} & set(after)
        return "Fin" if follows_subject and {"Fin", "V"} & set(kinds) else "Attr"
    if "Prep" in kinds and following in (*NOMINAL, "Det") and kinds[0] != "Adj":
        return "Prep"
    if kinds[0] == "Prep" and not after and "Fin" in (each[0] for each in options[:index]):
        return "Ptk"  # `geht ein Licht auf`
    if kinds[0] == "Det" and len(kinds) > 1 and kinds[1] != "N":
        return kinds[1]
    if kinds[0] == "Adj" and after and words[index + 1] in lexicon.language.copulas:
        return "Adj"  # a participle that the word list has as a word of its own: `bereit sein`
    if "Part" in kinds and kinds[0] != "N" and following == "V":
        return "Part" if base_of(words[index + 1], lexicon) in lexicon.auxiliaries else "Adj"
    if kinds[0] == "Part" and following in (*NOMINAL, "Prep", "Det", "Adj") and after[-1] == "V":
        return "Adj"
    if kinds[0] == "Attr" and len(kinds) > 1 and following != "Conj":
        return kinds[1]
    if (
        kinds[0] in ("Fin", "V")
        and word.islower()
        and after
        and _is_lowercased_noun(word, kinds, before, after, lexicon)
    ):
        return "N"
    return kinds[0]


def _capitalised(index: int, word: str, kinds: Kinds, after: list[str], lexicon: Lexicon) -> str:
    """The kind of a capitalised word. It need not be a noun, as a capital also opens a sentence or a name."""
    if "Attr" in kinds and after[:1] == ["N"] and not lexicon.lemma(word)[:1].isupper():
        return "Attr"
    if index or not after or after == ["V"]:
        return "N"
    if word.lower() in lexicon.language.closed_words:
        return kinds[1]
    is_order = kinds[1] in ("Fin", "V") and after[0] in ("Pron", "Ptk") and "Fin" not in after and after[-1] != "V"
    return kinds[1] if is_order or not lexicon.lemma(word)[:1].isupper() else "N"


def _is_lowercased_noun(word: str, kinds: Kinds, before: Kinds, after: list[str], lexicon: Lexicon) -> bool:
    """Whether the word is a noun that lost its capital, as in a list of lemmas: `in frage stellen`."""
    has_place = before == ("Prep",) or (after == ["V"] and kinds[0] == "Fin")
    return has_place and "N" not in after and lexicon.lemma(word.capitalize())[:1].isupper()


def _verb_first(index: int, words: Sequence[str], options: list[Kinds], after: list[str], lexicon: Lexicon) -> str:
    word, kinds, following = words[index].lower(), options[index], after[0] if after else ""
    previous, before = (words[index - 1].lower(), options[index - 1]) if index else ("", ())
    if word == lexicon.infinitive_marker:
        return "Ptk" if following == "V" else "Prep"
    if "V" in kinds:
        is_marked = previous == lexicon.infinitive_marker and (index == 1 or following in ("Det", "Pron"))
        opens = not index and following in OPENS_PHRASE and words[1].lower() != "of" and "Fin" not in after
        # A compound is cited in the singular, so `cut corners` has a verb.
        opens |= not index and following == "N" and "Attr" not in kinds and lexicon.lemma(words[1]) != words[1]
        if is_marked or opens or (before[:1] in (("Pron",), ("Fin",), ("Ptk",)) and index < 3 and len(kinds) == 1):
            return "V"
        if kinds == ("V",) and before[:1] in (("Det",), ("Prep",), ("Attr",)):
            return "N"
    if kinds[0] == "Prep" and following in ("", "Prep", "Conj") and "V" in (each[-1] for each in options[:index]):
        return "Ptk"
    if kinds[0] == "Det" and len(kinds) > 1 and following not in NOMINAL:
        return kinds[1]
    if "Attr" in kinds and following in NOMINAL:
        return "Attr"
    if "N" in kinds and before[:1] in (("Det",), ("Attr",)):
        return "N"
    return "Adj" if kinds[0] == "Attr" else kinds[0]
