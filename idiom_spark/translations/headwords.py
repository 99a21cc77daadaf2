"""What an expression's citation form says about the shape of its translations."""

import re
from collections.abc import Sequence
from itertools import dropwhile, pairwise, takewhile

from idiom_spark.config import ENTRY_PATTERNS
from idiom_spark.translations.grammar import Grammar, Role

PERSON, DATIVE, THING = "person", "dative_person", "thing"
ADVERBIAL, PLURAL = "adverbial", "plural"
WITH_SUBJECT = "S-V"


def _words(text: str, grammar: Grammar) -> list[str]:
    """A slot that is written in ordinary words, as `einer Sache`, is one word. A gap is none."""
    for slot in grammar.language.slots.values():
        if grammar.roles.get(slot.partition(" ")[0]) is Role.ARTICLE:
            text = re.sub(rf"\b{slot}\b", slot.replace(" ", "_"), text)
    return text.replace("…", " ").split()


class Headword:
    def __init__(
        self, grammar: Grammar, text: str, words: Sequence[str], pattern: str, kind: str, usage: str = ""
    ) -> None:
        """`words` are lemmas with their classes, as `Herz/N`."""
        language, classes = grammar.language, [word[-1] for word in words]
        self.text, self.kind, self.grammar = text, kind, grammar
        cited = self._without_slots(_words(text, grammar))
        written = " ".join(cited).lower().replace("'", "' ").split() or [""]
        self._verbs = [word[:-2].split(" ")[0] for word in words if word[-1] == "V"]
        head = written[-1 if language.verb_last else 0]
        if pattern in ENTRY_PATTERNS and len(self._verbs) == 1 and grammar.is_infinitive(head):
            self._verbs = [head]  # an entry's words are those of one use, whose lemma may be wrong: `lass`

        # It is cited as an infinitive, unlike `in the long run` and `time is running out`.
        self.is_verbal = pattern != WITH_SUBJECT and self._is_infinitive(written)
        adverb = language.pronominal_adverb if self.is_verbal else ""
        self.points_ahead = bool(adverb) and any(re.search(adverb, word) for word in written)  # `dafür sorgen`
        self.slots += [THING] * self.points_ahead
        opener = next((word for word in written if word not in language.negations), "")  # `nicht im Dienst`
        first, last = grammar.roles.get(opener), grammar.roles.get(written[-1])
        self.opens_with_preposition = first is Role.PREPOSITION or classes[0] == "P"
        has_postposition = usage == ADVERBIAL and last is Role.PREPOSITION and not self.opens_with_preposition
        self.opens_with_preposition |= has_postposition and not self.is_verbal
        # It asks for more, as `in the wake of` and `even though` do.
        self.is_open = last in (Role.PREPOSITION, Role.CONJUNCTION) and not (self.is_verbal or has_postposition)
        self.ends_in_function = last is not None
        self.has_conjunction = any(grammar.roles.get(word) is Role.CONJUNCTION for word in written)
        self.has_copula, self.slot_count = grammar.copula in (*self._verbs, written[0], written[-1]), len(self.slots)
        self.has_noun, self.has_verb = "N" in classes or "E" in classes, bool(self._verbs)
        is_adverbial = self.opens_with_preposition or first is Role.DETERMINER or classes[-1] == "R"  # `years ago`
        is_adverbial |= usage == ADVERBIAL and kind not in ("name", "term")
        self.is_nominal = self.has_noun and not (self.has_verb or self.is_verbal or is_adverbial)
        self.has_pronoun = any(grammar.roles.get(word) is Role.PRONOUN for word in written)
        self.size = sum(each in "NEVAR" for each in classes)  # its content words
        self.has_possessive = bool(language.cited_possessive) and any(
            word.startswith(language.cited_possessive) for word in text.split()
        )
        # In an adverbial, the target's possessive is the subject's: `on one's own`.
        self.cites_possessive = self.has_possessive or (
            self.opens_with_preposition and grammar.possessives.isdisjoint(written)
        )
        self.is_negative = not grammar.negators.isdisjoint(written)
        first_noun = next((at for at, letter in enumerate(classes) if letter in "NE"), None)
        self.has_object = self.is_transitive or (first_noun is not None and "P" not in classes[:first_noun])
        self.is_reflexive = not grammar.reflexives.isdisjoint(written)
        opening = list(takewhile(lambda word: word[-1] in "NEAR", dropwhile(lambda word: word[-1] not in "NE", words)))
        nouns = [word[:-2].lower() for word in opening if word[-1] == "N"]
        self.is_inflected = any(noun not in written and noun[:-1] not in written for noun in nouns[-1:])
        self.is_singular_of_plurals = (
            usage == PLURAL and self.is_nominal and not self.is_inflected and not self.has_conjunction
        )
        self.cited = " ".join(cited)
        self.spellings = {word.lower(): word for word in cited if f"{word}/E" in words}
        self.spellings |= {word.lower(): word for word in re.findall(r"\b[A-Z]{2,}\b", text)}  # `EU-Ebene`
        adjectives = tuple(word[:-3].title() for word in words if word[-1] == "A" and language.capital_nouns)
        self.is_name = kind == "name" or any(word.startswith(adjectives) for word in cited)

    def _without_slots(self, words: list[str]) -> list[str]:
        language, roles = self.grammar.language, self.grammar.roles
        kinds = {_words(slot, self.grammar)[-1]: name.rpartition("_")[2] for name, slot in language.slots.items()}
        direct = language.slots.get("thing"), language.slots.get("person")
        # Of `jdm./etw.`, the first shows the case. As a thing, it leaves the choice to the uses.
        objects = [(before, word.partition("/")[0]) for before, word in pairwise(["", *words])]
        self.is_transitive = any(
            word in direct and roles.get(before) is not Role.PREPOSITION for before, word in objects
        )
        self.governs = any(word in kinds and roles.get(before) is Role.PREPOSITION for before, word in objects)
        kinds |= dict.fromkeys(language.possessive_placeholders, "person")
        kinds |= {word: "thing" for word in words if "/" in word and set(word.split("/")) <= kinds.keys()}
        self.takes_either = any("/" in word for word in words if word in kinds)
        self.slots = [kinds[word] for word in words if word in kinds]  # `person` or `thing`
        return [word for word in words if word not in kinds]

    def _is_infinitive(self, written: Sequence[str]) -> bool:
        grammar = self.grammar
        if grammar.language.verb_last:
            return any(map(written[-1].endswith, self._verbs)) or written[-1] == grammar.copula
        first = next((word for word in written if word not in grammar.negators | grammar.reflexives), "")
        is_formula = not grammar.persons.isdisjoint(written)  # `thank you`
        is_verb = first in self._verbs or grammar.enclitic.sub("", first) in self._verbs
        return not is_formula and (is_verb or first == grammar.copula != "")
