"""Names the other files that aligners write, when one of them is given in place of the alignments."""

import re

from idiom_spark.corpus.blocks import Block
from idiom_spark.corpus.text import opening
from idiom_spark.errors import InputError

_SAMPLED_LINES, _SAMPLED_CHARACTERS = 30, 2000
_DECIMAL = r"(?:[-+]?(?:\d+\.\d*|\.\d+|\d+(?=e))(?:e[-+]?\d+)?|-?inf|-?nan)"
_NUMBER = rf"(?:{_DECIMAL}|-?\d+)"
_WANT_A3 = "Name the file `A3.final`, with a capital A, whose lines start with `# Sentence pair`."
_WANT_LINKS = "Name the file that has a line of links like `0-0 1-2` for each pair."

# What the lines look like, and what they are. The first entry that fits most lines counts.
_FOR_GIZA = {
    rf"(?:\d+ ){{4}}{_DECIMAL}|(?:\d+ ){{3}}100 [01]": (
        f"GIZA++'s table of position probabilities (`a3.final` or `d3.final`). {_WANT_A3}"
    ),
    rf"\S+ \S+ {_DECIMAL}": f"GIZA++'s table of word translations (`t3.final` or `ti.final`). {_WANT_A3}",
    rf"\S+(?: {_NUMBER}){{0,9}} {_DECIMAL}(?: {_NUMBER}){{0,9}}|{_DECIMAL}": (
        f"one of GIZA++'s tables of probabilities (`n3.final`, `p0_3.final`). {_WANT_A3}"
    ),
    r"\d+ \S*[^\d\s]\S* \d+": f"GIZA++'s vocabulary (`.vcb`). {_WANT_A3}",
    r"\d+(?: \d+)*": (
        "only numbers, as in GIZA++'s input (`.snt`, `.cooc`) and in its output with `-compactalignmentformat`. "
        f"{_WANT_A3}"
    ),
    r"\d+[-p?]\d+(?: \d+[-p?]\d+)*": (
        "Pharaoh links, as in Moses' `aligned.grow-diag-final-and`. "
        "Name the file under `links`, with its texts under `source` and `target`."
    ),
}
_FOR_LINKS = {
    r"#? ?Sentence pair \(\d+\).*|NULL \(\{.*": "GIZA++'s A3 format. Name the file under `giza`, without texts.",
    r"[STHDP]-\d+ .*": (
        "the output of `fairseq-generate`. Save its `S-`, `H-` and `A-` lines as `source`, `target` and `links`."
    ),
    r"\d+ \|\|\| .* \|\|\| \w+= .*": "a list of the n best translations. Translate again without `--n-best`.",
    rf".*\|\|\| {_NUMBER},{_NUMBER}.*": "Marian's soft alignments. Write them with `--alignment hard`.",
    rf"\d+ \d+ \d+(?: [SP])?(?: {_DECIMAL})?|SENT: \d+|[SP] \d+ \d+": (
        "one link on each line, as in the NAACL format. Convert it to a line of links like `0-0 1-2` for each pair."
    ),
    r"\d+ \d+(?: \d+ \d+)*": (
        "links without hyphens, as from GIZA++ with `-compactalignmentformat`. Write them as `0-0 1-2`."
    ),
    rf"(?:{_NUMBER} )*{_DECIMAL}(?: {_NUMBER})*": (
        f"scores, as from eflomal's `--forward-scores` or awesome-align's `--output_prob_file`. {_WANT_LINKS}"
    ),
    r"\S*<sep>.*": f"pairs of words, as from awesome-align's `--output_word_file`. {_WANT_LINKS}",
    r"\d+ \d+-\d+:\(.*": f"SimAlign's log. {_WANT_LINKS}",
    r"(?:LEX|HMMF|HMMR|FERF|FERR) .*": f"eflomal's priors. {_WANT_LINKS}",
    rf"(?!\S+ (?:\d+-\d|\|\|\|))\S+ \S+ {_DECIMAL}": (
        f"a table of word translations, as from fast_align's `-p` or in Moses' `lex.f2e`. {_WANT_LINKS}"
    ),
}


def refuse_lookalike(block: Block, role: str) -> None:
    """Raise an InputError if the file's first lines are those of something else than its role says."""
    text = opening(block, role, block.part.settings.encoding)
    is_giza = role.endswith("giza")
    if is_giza and "Sentence pair" in text:
        return
    first_lines = text.split("\n", _SAMPLED_LINES)[:-1]
    lines = [" ".join(line.split()) for line in first_lines if line.strip() and len(line) < _SAMPLED_CHARACTERS]
    for pattern, what in (_FOR_GIZA if is_giza else _FOR_LINKS).items():
        if 2 * sum(bool(re.fullmatch(pattern, line)) for line in lines) > len(lines):
            raise InputError(f"{block.part.inputs[role].name}, line 1: found {lines[0][:40]!r}. The file holds {what}")
    if is_giza and lines:
        raise InputError(
            f"{block.part.inputs[role].name}, line 1: found {lines[0][:40]!r}, and no alignments of GIZA++. {_WANT_A3}"
        )
