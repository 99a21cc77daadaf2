"""Anki's text format: a card for each entry. Importing a later export updates the cards and keeps their schedule."""

import csv
import io
import re

from idiom_spark.workbench.formats.articles import Article, Dictionary
from idiom_spark.workbench.marks import marked_html, source_of

HEADER = "#separator:tab\n#html:true\n#columns:Front\tBack\tTags\tGUID\n#tags column:3\n#guid column:4\n"
EXAMPLES = 2  # in each language


def as_anki(dictionary: Dictionary) -> bytes:
    text, has_several = io.StringIO(HEADER), len(dictionary.languages) > 1
    text.seek(len(HEADER))
    # Anki skips a line that starts with #, unless it is quoted.
    writer = csv.writer(text, delimiter="\t", lineterminator="\n", quoting=csv.QUOTE_ALL)
    for article in dictionary.articles:
        tags = " ".join(re.sub(r"\s", "_", tag) for tag in (article.kind, article.pattern, article.review) if tag)
        sides = marked_html(article.headword), _back(article, has_several)
        # Anki plays `[sound:…]`, and takes `\(` for the start of a formula.
        plain = (side.replace("[", "&#91;").replace("\\", "&#92;") for side in sides)
        writer.writerow([*plain, tags, f"{dictionary.language}-{article.id}"])
    return text.getvalue().encode()


def _back(article: Article, names_languages: bool) -> str:
    blocks = [
        (f"<small>{marked_html(code)}</small> " if names_languages else "") + marked_html("; ".join(translations))
        for code, translations in article.translations.items()
    ]
    blocks += [f"<i>{marked_html(line)}</i>" for line in article.note.splitlines()]
    for code in dict.fromkeys(each["language"] for each in article.examples):
        own = sorted(
            (each for each in article.examples if each["language"] == code), key=lambda each: not each["review"]
        )
        for each in own[:EXAMPLES]:
            lines = [marked_html(each[side] or "", each[f"{side}_marks"]) for side in ("source", "target")]
            source = source_of(each) and f"<small>{marked_html(source_of(each))}</small>"
            blocks.append("<br>" + "<br>".join(filter(None, [*lines, source])))
    return "".join(f"<div>{block}</div>" for block in blocks)
