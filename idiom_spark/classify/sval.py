"""Contexts in the Senseval-2 format, which SenseClusters reads: a file for each expression."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from idiom_spark.classify.folders import file_names, whole_folder, xml_attribute, xml_text
from idiom_spark.classify.uses import Use
from idiom_spark.text.tokens import WORD


def write_sval(uses: Sequence[Use], folder: Path, language: str) -> int:
    """Write the uses that have marks, and say how many those are."""
    instances = defaultdict(list)
    for use in (use for use in uses if use.marks):
        instances[use.expression].append(_instance(use.window()))
    with whole_folder(folder) as draft:
        for expression, name in file_names(list(instances)).items():
            opening = f"<corpus lang={xml_attribute(language)}>\n<lexelt item={xml_attribute(name)}>\n"
            text = opening + "".join(instances[expression]) + "</lexelt>\n</corpus>\n"
            (draft / f"{name}.xml").write_text(text, encoding="utf-8")
    return sum(map(len, instances.values()))


def _instance(use: Use) -> str:
    """A use as lowercase words, with the whole expression as one head (Mündelein 2008, figure 6)."""
    before, *after = use.gaps()
    head = "_".join(WORD.findall(use.expression))
    words = " ".join([*map(xml_text, before), f"<head>{head}</head>", *(xml_text(w) for gap in after for w in gap)])
    name, sense = xml_attribute(use.id), xml_attribute(use.label or "NOTAG")
    opening = f"<instance id={name}>\n<answer instance={name} senseid={sense}/>\n"
    return f"{opening}<context>\n{words.lower()}\n</context>\n</instance>\n"
