"""The report: one HTML file that holds the page and the best part of the data, to read without a server.

The data are CSV tables, deflated and in base64, so their text is never markup. The list is unpacked when the page
opens, and the entries' parts only when one is read, a block of expressions at a time.
"""

import base64
import html
import zlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from idiom_spark.evaluation.gold import Gold
from idiom_spark.store.published import Release
from idiom_spark.store.writing import whole_file
from idiom_spark.text.citations import contractions, plain_words
from idiom_spark.text.display import printable
from idiom_spark.text.languages import Language
from idiom_spark.text.lemmas import common_base, forms_of
from idiom_spark.text.lookup import SPELLINGS
from idiom_spark.text.typed import bare, function_words, helper_words, loose_words, slot_words
from idiom_spark.workbench.catalogue import NAMES, Catalogue, Filters
from idiom_spark.workbench.edits import ITEMS, STRUCK
from idiom_spark.workbench.entries import PARTS
from idiom_spark.workbench.listing import glosses
from idiom_spark.workbench.reviews import ACCEPTED
from idiom_spark.workbench.rows import REAL, TEXT, columns_of, lists_by_id, ordered, with_column
from idiom_spark.workbench.shell import about_of, page_top

MAX_ENTRIES = 20_000
BLOCK = 200  # expressions
PLAIN_ENTRIES = 500
DECIMALS = 3
SCRIPTS = ("packed.js", "packed-search.js")


def write_report(release: Release, path: Path, gold: Gold | None = None) -> None:
    """Write the page for the accepted and the best entries, as reviewed. With `gold` it has precision-recall curves."""
    catalogue = Catalogue(release)
    numbers = _best(catalogue)
    chosen = catalogue.measured(numbers)
    curves = [_packed("curves", _curves(release, gold))] if gold else []
    parts, blocks = {}, []
    # Deflating takes as long as gathering, so one part is packed while the next is gathered.
    with ThreadPoolExecutor(min(pa.cpu_count(), 8)) as threads:
        for name in PARTS:
            part = catalogue.part(name, numbers, chosen)
            if name in ITEMS:
                part = part.filter(pc.coalesce(pc.field("review"), "") != STRUCK).drop_columns("original")
            if name == "reasons" and columns_of(release, "idiom_signals"):  # the other sums would double their size
                part = part.filter(pc.field("score") == "idiom_score")
            parts[name] = part
            blocks += [threads.submit(_packed, *block) for block in _blocks(name, part, len(chosen))]
        about = _about(catalogue, chosen) | {"gold": gold and gold.path.name}
        opening = [_packed("list", _list(chosen, about, parts["translations"])), *curves]
        forms = _packed("forms", _forms(chosen, catalogue.language))
    top = page_top(about, SCRIPTS, _plain_list(chosen), b"".join(opening).decode())
    # The entries follow the script, so the list shows while the browser is still reading them.
    with whole_file(path, [gold.path] if gold else []) as draft, draft.open("wb") as file:
        file.writelines([top.encode(), forms, *(block.result() for block in blocks), b"</body>\n</html>\n"])


def _best(catalogue: Catalogue) -> np.ndarray:
    limit = catalogue.release.manifest["settings"].get("dictionary", {}).get("max_expressions") or MAX_ENTRIES
    numbers = catalogue.select(Filters())
    is_accepted = catalogue.passing(Filters(review=ACCEPTED))[numbers]
    return numbers[np.sort(np.argsort(~is_accepted, kind="stable")[: min(limit, MAX_ENTRIES)])]


def _about(catalogue: Catalogue, chosen: pa.Table) -> dict[str, Any]:
    about, language = about_of(catalogue), catalogue.language
    words = {"loose": loose_words(language), "helpers": helper_words(language), "slots": slot_words(language)}
    words["closed"] = function_words(language)
    words["prepositions"] = frozenset(word for word, tags in language.closed_words.items() if "Prep" in tags)
    return about | {
        "measures": [each for each in about["measures"] if chosen[each["name"]].null_count < max(len(chosen), 1)],
        "rejected": int(np.count_nonzero(catalogue.passing(Filters(review="rejected")))),
        "block": BLOCK,
        "packed": [*PARTS],
        "words": {name: sorted(bare(word, language) for word in own) for name, own in words.items()},
        "contractions": contractions(language),
    }


def _plain_list(chosen: pa.Table) -> str:
    """The best expressions as plain HTML, for mail programs and file previews, which run no scripts."""
    items = (
        f'<li dir="auto">{html.escape(printable(text))}</li>'
        for text in chosen["expression"][:PLAIN_ENTRIES].to_pylist()
    )
    return f"<p>Searching and the entries need JavaScript. These are the best expressions.</p><ol>{''.join(items)}</ol>"


def _list(chosen: pa.Table, about: dict[str, Any], translations: pa.Table) -> pa.Table:
    names = [*NAMES, "review", "note", *(measure["name"] for measure in about["measures"])]
    table = chosen.select(list(dict.fromkeys(names)))
    for language in about["languages"]:
        table = with_column(table, f"gloss {language}", pa.array(glosses(translations, language, len(chosen)), TEXT))
    return with_column(table, "translated", pc.binary_join(lists_by_id(translations, "translation", len(chosen)), "\n"))


def _forms(chosen: pa.Table, language: Language) -> pa.Table:
    """Every `form` of the expressions' words with its `base`, so that the page can search without a lemmatiser."""
    code = language.code
    tokens = {token for name in SPELLINGS for text in chosen[name].to_pylist() for token in text.split()}
    words = {word for token in tokens for word in plain_words(token, language)}
    known = forms_of(frozenset(words), code)
    pairs = {(bare(form, language), common_base(word, code)) for word, forms in known.items() for form in forms}
    rows = [{"form": form, "base": base} for form, base in sorted(pairs)]
    return pa.Table.from_pylist(rows, pa.schema({"form": TEXT, "base": TEXT}))


def _curves(release: Release, gold: Gold) -> pa.Table:
    # Imported here because scoring brings SciPy, which takes longer to load than a small report to write.
    from idiom_spark.evaluation.scoring import COMBINED, precision_recall_curves

    curves = precision_recall_curves(release, gold)
    curves = curves.loc[curves["language"] == COMBINED, ["pattern", "target", "measure", "recall", "precision"]]
    table = pa.Table.from_pandas(curves, preserve_index=False)
    return ordered(table, "pattern", "target", "measure", "recall") if len(table) else table


def _blocks(name: str, part: pa.Table, expressions: int) -> Iterator[tuple[str, pa.Table]]:
    starts = np.searchsorted(part["id"].to_numpy(), np.arange(0, expressions + BLOCK, BLOCK))
    for number, (start, end) in enumerate(pairwise(starts)):
        yield f"{name}-{number}", part[start:end]


def _packed(name: str, table: pa.Table) -> bytes:
    short = [pc.round(each, DECIMALS).cast(pa.float32()) if each.type == REAL else each for each in table.columns]
    text = pa.BufferOutputStream()
    pyarrow.csv.write_csv(pa.table(short, table.column_names), text)
    data = base64.b64encode(zlib.compress(text.getvalue(), level=1))
    return b'<script type="text/plain" id="table-%b">%b</script>\n' % (name.encode(), data)
