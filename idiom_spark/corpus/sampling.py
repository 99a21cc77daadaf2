"""A look at the opening of each input file, to see that it is in the declared language."""

import numpy as np
import pyarrow as pa

from idiom_spark.corpus.lines import Block
from idiom_spark.text.identification import SAMPLE_TEXTS, require_language


def check_language(block: Block, role: str, sentences: pa.Array, language: str) -> None:
    """Refuse the file in this role if the sentences of its first block are clearly in another language."""
    if block.first == 1:
        sample = sentences.take(np.arange(0, len(sentences), len(sentences) // SAMPLE_TEXTS + 1))
        require_language(sample.to_pylist(), language, block.part.inputs[role].name)
