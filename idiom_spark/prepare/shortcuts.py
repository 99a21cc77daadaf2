"""Changes to a loaded spaCy model that make it faster and leave its answers as they are."""

from typing import Any

REMEMBERED_TOKENS = 2**19
# The attributes in a rule that can be read for a whole sentence at once.
PLAIN_ATTRIBUTES = {"ORTH", "LOWER", "TAG", "POS", "DEP", "LEMMA", "IS_SPACE"}


def speed_up(nlp: Any) -> Any:
    from spacy.pipeline import AttributeRuler, Lemmatizer
    from thinc.api import Model, NumpyOps

    # NumPy's BLAS knows more processors than the BLIS that spaCy brings.
    blas = NumpyOps(use_blis=False)
    for _, component in nlp.pipeline:
        if isinstance(model := getattr(component, "model", None), Model):
            for layer in model.walk():
                layer.ops = blas if type(layer.ops) is NumpyOps else layer.ops
        if isinstance(component, AttributeRuler):
            component.matcher = RememberingMatcher(component)
        elif isinstance(component, Lemmatizer) and "lemma_index" in component.lookups:
            known = component.lookups.get_table("lemma_index")
            for word_class, lemmas in list(known.items()):  # lists, which it would search for every new word
                known[word_class] = dict.fromkeys(lemmas)
    return nlp


class RememberingMatcher:
    """Stands in for an attribute ruler's matcher, which tries every rule on every token.

    Nearly all rules are about one token, and so fit the same tokens each time.
    """

    def __init__(self, ruler: Any) -> None:
        from spacy.matcher import Matcher

        self.single, self.others = Matcher(ruler.vocab), Matcher(ruler.vocab)
        attributes = {"TAG"}
        for number, rule in enumerate(ruler.patterns):
            for pattern in rule["patterns"]:
                is_single = len(pattern) == 1 and pattern[0].keys() <= PLAIN_ATTRIBUTES
                (self.single if is_single else self.others).add(str(number), [pattern])
                attributes |= pattern[0].keys() if is_single else set()
        self.attributes = sorted(attributes)
        self.known: dict[tuple[int, ...], list[int]] = {}

    def __call__(self, doc: Any, **options: Any) -> list[tuple[int, int, int]]:
        found = self.others(doc, **options) if len(self.others) else []
        if len(self.known) > REMEMBERED_TOKENS:
            self.known.clear()
        rows = doc.to_array(self.attributes).reshape(len(doc), len(self.attributes)).tolist()
        for place, token in enumerate(map(tuple, rows if len(self.single) else ())):
            if token not in self.known:
                self.known[token] = [rule for rule, _, _ in self.single(doc[place : place + 1], **options)]
            found += [(rule, place, place + 1) for rule in self.known[token]]
        return found
