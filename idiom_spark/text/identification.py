"""Which language a text is in.

py3langid names a language for any string, also for numbers, names and made-up words. So its guess only counts against
the user's word if nearly every sentence agrees, and if the two languages' dictionaries do too.
"""

from collections.abc import Iterable, Sequence

from idiom_spark.errors import InputError
from idiom_spark.text.codes import base_language, language_name
from idiom_spark.text.lemmas import has_dictionary, is_known
from idiom_spark.text.tokens import WORD

SAMPLE_TEXTS, SAMPLE_LETTERS = 200, 300
FEWEST_LETTERS, FEWEST_WORDS = 100, 4
AGREEING_TEXTS = 0.8
# Of the words that are no names, the other language's dictionary must know this share, and so much more than the
# declared language's.
KNOWN_WORDS, CLEAR_MARGIN = 0.7, 0.1
# Languages that are too alike to be told apart safely, or that are also written in the other's script.
RELATIVES = [
    set(group.split())
    for group in (
        "nb nn da", "hr sr bs hbs", "id ms", "es gl an ast ext", "pt gl", "ca oc", "it lij vec", "de lb", "nl af",
        "en pcm", "cs sk", "bg mk", "lv ltg", "el grc", "he hbo", "ar ary arz", "zh yue wuu", "hi mr ne sa gom",
        "bn as", "pa ur", "fa ku sdh uzs", "tr az crh", "uz uzs kk ky tg tt ba", "zu xh", "st nso", "ht gcf gcr",
    )
]  # fmt: skip


def guess_language(texts: Iterable[str]) -> str:
    """The code of the language that most of the text seems to be in."""
    return next(iter(_scores(" ".join(_sample(texts)))))


def other_language(texts: Sequence[str], declared: str) -> str | None:
    """The language that the texts are clearly in, if that is not the declared one. They may be tokenised."""
    sample, declared = _sample(texts), base_language(declared)
    whole = " ".join(sample)
    if sum(map(str.isalpha, whole)) < FEWEST_LETTERS:
        return None
    scores = _scores(whole)
    found = next(iter(scores))
    if found == declared or declared not in scores or any({found, declared} <= group for group in RELATIVES):
        return None
    agreeing = sum(each[found] > each[declared] for each in map(_scores, sample))
    return found if agreeing >= AGREEING_TEXTS * len(sample) and _words_agree(whole, found, declared) else None


def require_language(texts: Sequence[str], declared: str, where: str) -> None:
    """Refuse texts that are clearly in another language. `where` names their file, and begins the message."""
    if found := other_language(texts, declared):
        raise InputError(
            f"{where}: the text is in {language_name(found)}, but {language_name(declared)} is expected. "
            f"It has: {_sample(texts)[0][:80]!r}. Correct the language, or name the right file."
        )


def _sample(texts: Iterable[str]) -> list[str]:
    """Texts from all over the input, each once, so that neither a preface nor boilerplate decides."""
    distinct = [text for text in dict.fromkeys(texts) if text and any(map(str.isalpha, text))]
    return [text[:SAMPLE_LETTERS] for text in distinct[:: len(distinct) // SAMPLE_TEXTS + 1]]


def _unshouted(text: str) -> str:
    return text.lower() if text.isupper() else text


def _scores(text: str) -> dict[str, float]:
    """The log-likelihood of each language that py3langid knows, best first."""
    import py3langid  # loads its model

    scores: dict[str, float] = {}
    for code, score in py3langid.rank(_unshouted(text)):
        scores.setdefault(base_language(code), score)
    return scores


def _words_agree(text: str, found: str, declared: str) -> bool:
    """Whether the text's words, names aside, are the found language's and not the declared one's."""
    written = [word for word in WORD.findall(_unshouted(text)) if len(word) > 1 and word[0].isalpha()]
    words = [word for word in written if not word[0].isupper()]
    if len(set(words)) < FEWEST_WORDS or 3 * len(words) < len(written):
        return False

    def known(code: str) -> float:
        return sum(is_known(word, code) or is_known(word.capitalize(), code) for word in words) / len(words)

    if has_dictionary(found):
        return known(found) >= max(KNOWN_WORDS, known(declared) + CLEAR_MARGIN)
    # Only foreign letters tell such a language, as Chinese or Vietnamese, from made-up words.
    return 2 * sum(not word.isascii() for word in words) > len(words) and known(declared) < 1 - KNOWN_WORDS
