"""Parse and align sentences.tsv, overwriting de.conllu, de-en/ and de-es/ beside this file."""

import csv
from pathlib import Path

import eflomal
import spacy
from sacremoses import MosesTokenizer
from spacy.tokens import Doc

HERE = Path(__file__).parent
TARGETS = ("en", "es")


def parse(sentences: list[str]) -> list[Doc]:
    nlp = spacy.load("de_core_news_md", exclude=["ner"])
    docs = [nlp.make_doc(sentence) for sentence in sentences]
    for doc in docs:
        for token in doc:
            token.is_sent_start = token.i == 0  # one tree per row, or parses and links fall out of step
    return list(nlp.pipe(docs))


def conllu(number: int, doc: Doc) -> str:
    lines = [f"# sent_id = {number}", f"# text = {doc.text}"]
    for token in doc:
        head = 0 if token.head.i == token.i else token.head.i + 1
        misc = "_" if token.whitespace_ or token.i == len(doc) - 1 else "SpaceAfter=No"
        word = [token.text, token.lemma_, token.pos_, token.tag_, str(token.morph) or "_"]
        lines.append("\t".join([str(token.i + 1), *word, str(head), token.dep_, "_", misc]))
    return "\n".join(lines) + "\n\n"


def tokenize(sentences: list[str], language: str) -> list[str]:
    moses = MosesTokenizer(lang=language)
    return [moses.tokenize(sentence, escape=False, return_str=True).lower() + "\n" for sentence in sentences]


def align(rows: list[dict[str, str]], target: str) -> None:
    folder = HERE / f"de-{target}"
    folder.mkdir(exist_ok=True)
    text = {language: tokenize([row[language] for row in rows], language) for language in ("de", target)}
    for language, lines in text.items():
        (folder / f"text.{language}").write_text("".join(lines), encoding="utf-8")
    # On so little text, prefixes stand in for stems, and the default null prior (0.2) leaves nearly all
    # clause-final verbs unlinked.
    aligner = eflomal.Aligner(n_samplers=8, null_prior=0.001, source_prefix_len=5, target_prefix_len=4)
    aligner.align(text["de"], text[target], str(folder / "links.fwd"), str(folder / "links.rev"))


def main() -> None:
    with (HERE / "sentences.tsv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    docs = parse([row["de"] for row in rows])
    (HERE / "de.conllu").write_text("".join(conllu(n, doc) for n, doc in enumerate(docs, 1)), encoding="utf-8")
    for target in TARGETS:
        align(rows, target)


if __name__ == "__main__":
    main()
