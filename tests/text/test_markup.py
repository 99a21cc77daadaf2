"""All text here is model-written."""

import re

import pyarrow as pa
import pyarrow.compute as pc
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from idiom_spark.text.markup import MAY_HAVE_MARKUP, without_markup

MARKED = [
    "<i>auf Eis gelegt</i>",
    '<font color="#ffff00">auf <B>Eis</B></font> ge<u>legt</u>',
    "<font color=#ffff00 face='Arial Black'>auf Eis gelegt",
    r"{\an8}{\i1}auf Eis{\i0}\Ngelegt",
    r"{\pos(400,570)}auf\hEis\ngelegt",
    "{120}{180}{y:i}auf Eis gelegt",
    "<v Anna Berg><c.yellow>auf</c> <00:00:01.500>Eis gelegt",
    "< i > auf Eis gelegt < / i >",
    '<p class="a>b">auf&nbsp;Eis<br>gelegt</p><!-- Ende -->',
    '<a href="https://example.org/?a=1&amp;b=2" download>auf</a> Eis<br />gelegt<script>var a = 1 < 2;</script>',
    "<td>auf</td><td>Eis</td><td>gelegt</td>",
    "&lt;i&gt;auf&#32;&#x45;is&#xB;gelegt&lt;/i&gt;",
    "&amp;lt;i&amp;gt;auf&amp;amp;nbsp;Eis gelegt",
    '<seg id="12">auf Eis gelegt</seg>',
    "<headline>auf [b]Eis[/b] gelegt</headline>",
    "auf E@@ is ge@@ legt",
    "▁auf ▁E is ▁ge legt",
    "auf Eis ge ##legt",
    "auf Eis ge￭ legt",
    '<g id="1">auf</g> Eis<x id="2"/>gelegt',
    "<1>auf</1> [2}Eis{3] {4}gelegt <f0/>",
    "%s auf %1$s Eis {{name}} gelegt {count} %(what)s",
]
REAL = [
    "a < b, und c > d",
    "wenn a <b und c> d, x<y und y>z",
    "AT&T, R&D; Müller & Sohn; ?a=1&copy=2",
    "Drücke <Enter> oder schreib an <anna@example.org> <3",
    r"Es liegt in C:\Neu\namen.",
    "5%ige Lösung, 50 % der Menge {a, b}, %50 indirim, a[i]",
    "@anna sagt #toll, ## Titel",
    "<<Ja>>, sagte sie --> weiter",
]


@pytest.mark.parametrize("text", MARKED)
def test_markup_never_reaches_the_words(text):
    assert without_markup(text).split() == ["auf", "Eis", "gelegt"]


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("EU @-@ Staaten , E ##AT##-##AT## Mail , 1 @,@ 5", "EU-Staaten , E-Mail , 1,5"),
        ("it &apos;s &quot; so &quot; &#124; &#91; -LRB- a -RRB-", 'it\'s " so " | [ ( a )'),
        ("AT&amp;T: a &lt; b, M&amp;uuml;he & quot ;", 'AT&T: a < b, Mühe "'),
        (r"M\u00fche \"so\"", 'Mühe "so"'),
    ],
)
def test_escapes_become_their_characters(text, plain):
    assert without_markup(text) == plain


@pytest.mark.parametrize("text", REAL)
def test_what_only_resembles_markup_stays(text):
    assert without_markup(text) == text


def test_bold_may_keep_its_meaning():
    assert without_markup("<i>auf <b>Eis</b></i> &lt;b&gt;x", keep_bold=True) == "auf <b>Eis</b> x"


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from([*" ".join(MARKED + REAL).split(), "\n", "&#10;", "<!--", "]]>", "@-@"]), max_size=6))
def test_lines_stay_and_arrow_can_tell_which_need_the_work(pieces):
    text = " ".join(pieces)
    assert without_markup(text).count("\n") == text.count("\n")
    needs_it = pc.match_substring_regex(pa.array([text]), MAY_HAVE_MARKUP)[0].as_py()
    assert needs_it == bool(re.search(MAY_HAVE_MARKUP, text))
    assert needs_it or without_markup(text) == text
