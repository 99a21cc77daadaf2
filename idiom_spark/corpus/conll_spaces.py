"""Takes out of CoNLL-U the tokens that spaCy makes of extra spaces, tabs and line breaks.

They are written as they are, so they break their own line, and also the sentence's `# text` comment.
"""

import re
from itertools import pairwise

from idiom_spark.corpus.conll_columns import DEPREL, DEPS, FORM, HEAD, ID, MISC
from idiom_spark.corpus.text import CONTROLS

_BREAK = "\ufeff"  # stands for a line break inside a token; decoding has removed all others
_WRAPPED_TEXT = re.compile(r"^(# ?text ?=.*\n)((?:(?!\d[-.\d]*\t).*\n){1,50})(?=1[-\t])", re.MULTILINE)
# The id, the form with any lemma that is white space too, and the remaining cells.
_SPACE_TOKEN = re.compile(rf"^(\d+)\t([\s{CONTROLS}]{{0,999}})\t([^\s{CONTROLS}].*)", re.MULTILINE)
_SENTENCE = re.compile(r"^((?:#.*\n){0,60})((?:1-.*\n)?\d.*\n(?:(?!1[-\t])\d.*\n)*)", re.MULTILINE)
_NUMBER = re.compile(r"\d{1,6}", re.ASCII)


def without_space_tokens(text: str) -> str:
    """Each sentence keeps its number of lines, so that messages name the lines of the file."""
    text = _WRAPPED_TEXT.sub(lambda found: found[1] + re.sub(r"(?m)^(?!#)(?=.*\n)", "# ", found[2]), text)
    return _SENTENCE.sub(_renumbered, _SPACE_TOKEN.sub(_on_one_line, text))


def _on_one_line(token: re.Match[str]) -> str:
    """A line with an empty form, whose head is in the usual column."""
    head = next((cell for cell in token[3].split("\t")[3:] if _NUMBER.fullmatch(cell)), "0")
    return f"{token[1]}\t\t{_BREAK * token[2].count(chr(10))}\t_\t_\t_\t{head}\tdep"


def _renumbered(sentence: re.Match[str]) -> str:
    if "\t\t" not in sentence[2]:
        return sentence[0]
    rows = [line.split("\t") for line in sentence[2].split("\n")[:-1]]
    words = {row[ID]: row for row in rows if _NUMBER.fullmatch(row[ID])}
    in_sequence = list(words) == [str(number + 1) for number in range(len(words))]
    if not in_sequence or any(len(row) <= DEPREL for row in words.values()):
        return sentence[0].replace(_BREAK, "") + "\n" * sentence[0].count(_BREAK)  # the reader will name the fault
    kept = [row for row in rows if row[ID] not in words or row[FORM]]
    numbers = {"0": "0"} | {old: str(new) for new, old in enumerate((row[ID] for row in kept if row[ID] in words), 1)}
    for row, following in pairwise(rows):
        if len(row) > MISC and following[FORM : FORM + 1] == [""]:
            row[MISC] = re.sub(r"\|SpaceAfter=No|SpaceAfter=No\|?", "", row[MISC]) or "_"
    for row in kept:
        if row[ID] in words:
            head = _kept_head(row[HEAD], words)
            row[HEAD] = numbers.get(head, head)
            row[DEPS : DEPS + 1] = ["_"]  # it holds the old numbers
        row[ID] = _NUMBER.sub(lambda old: numbers.get(old[0], old[0]), row[ID], count=1 if "." in row[ID] else 2)
    text = sentence[1] + "".join("\t".join(row) + "\n" for row in kept) if kept else ""
    return text + "\n" * (sentence[0].count("\n") + sentence[0].count(_BREAK) - text.count("\n"))


def _kept_head(head: str, words: dict[str, list[str]]) -> str:
    """The nearest ancestor that is a real word."""
    for _ in words:
        if head not in words or words[head][FORM]:
            return head
        head = words[head][HEAD]
    return "0"
