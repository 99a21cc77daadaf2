"""The stages together, on tables of a few rows."""

import numpy as np
from pyspark.sql import functions as F

from idiom_spark import schemas
from idiom_spark.candidates.types import expression_id
from idiom_spark.config import Config
from idiom_spark.pipelines.ingest import Ingested
from idiom_spark.pipelines.linking import Links
from idiom_spark.pipelines.translations import build_translations, describe_targets
from idiom_spark.schemas.packed import MARK, POSITION_BITS, TOKEN_RECORD
from idiom_spark.store.cache import Cache, Stored
from tests.support import frame_of

KEY, POSITIONS = "NP-V\tRolle/N\tspielen/V", 3 | 1 << POSITION_BITS
EXPRESSION = {"pattern": "NP-V", "lemmas": "Rolle spielen"}
PAIRS = [
    ("Geld spielt eine Rolle .", "money plays a role .", f"money {MARK}plays a {MARK}role ."),
    ("Zeit spielte die Rolle !", "time played a role !", ""),
]


def build(spark, folder, alignments):
    def stored(table, rows):
        return Stored(table, table.name, frame_of(spark, table, rows))

    key_id = spark.range(1).select(F.xxhash64(F.lit(KEY))).first()[0]
    sentences, pairs, links = [], [], []
    for number, (source, target, passage) in enumerate(PAIRS, start=1):
        parse = {"text": source.replace(" ", " \t"), "tokens": np.zeros(5, TOKEN_RECORD).tobytes(), "part": 1}
        parse |= {"parse_id": number, "occurrences": [{"key": KEY, "size": 2, "positions": POSITIONS}]}
        sentences += [parse | {"line": line} for line in (100 + number, 10 * number)]
        place = {"part": 2, "line": number}
        pairs.append(place | {"target": target, "links": b"", "reverse": False})
        occurrence = {"key_ids": [key_id], "positions": [POSITIONS], "order": [number], "passages": passage}
        links.append({"language": "en", "pair": place | occurrence | {"parse_id": number}})
    linked = [("plays", "verb", 1), ("played", "verb", 1), ("role", "noun", 2), ("the", "determiner", 1000)]
    lexicon = [{"language": "en", "translation": form, "word_class": kind, "count": n} for form, kind, n in linked]
    candidate = EXPRESSION | {"keys": [KEY], "words": ["Rolle/N", "spielen/V"], "head": "spielen/V", "frequency": 4}
    candidates = frame_of(spark, schemas.CANDIDATES, [candidate | {"log_likelihood": 1.0, "evidence": 2}])
    corpus = Ingested(
        stored(schemas.SENTENCES, sentences),
        stored(schemas.PAIRS, pairs),
        stored(schemas.REPEATS, [{"part": 1, "line": 101}, {"part": 1, "line": 102}]),
        None,
        Links(stored(schemas.LINKS, links), None, {}, []),
        stored(schemas.SET_ASIDE, []),
        {},
    )
    cache = Cache(spark, str(folder / "out"))
    published = build_translations(
        cache,
        corpus,
        Stored(schemas.CANDIDATES, "candidates", candidates.withColumn("id", expression_id())),
        stored(schemas.RANKINGS, [EXPRESSION | {"rank": 1}]),
        describe_targets(cache, stored(schemas.LINK_LEXICON, lexicon)) if alignments else None,
        {1: "de.conllu", 2: "de-en"},
        Config(language="de", parses="de.conllu", alignments=alignments),
    )
    return [[row.asDict() for row in each.frame.orderBy("rank").collect()] for each in published]


def test_an_occurrence_without_links_is_read_in_its_whole_sentence(spark, tmp_path):
    translations, examples = build(spark, tmp_path, [{"language": "en", "giza": "de-en"}])
    entry = EXPRESSION | {"language": "en", "rank": 1, "translation": "play a role"}
    assert translations == [entry | {"count": 2}]
    assert [each["target"] for each in examples] == ["money plays a role.", "time played a role!"]
    assert examples[0] == entry | {
        "source": "Geld spielt eine Rolle .",
        "target": "money plays a role.",
        "source_marks": "5-11 17-22",
        "target_marks": "6-11 12-13 14-18",
        "file": "de.conllu",
        "line": 10,
        "target_file": "de-en",
        "target_line": 1,
    }


def test_a_corpus_without_alignments_has_source_examples(spark, tmp_path):
    translations, examples = build(spark, tmp_path, [])
    assert translations == []
    shown = [(each["line"], each["source_marks"], each["language"], each["target"]) for each in examples]
    assert shown == [(10, "5-11 17-22", None, None), (20, "5-12 17-22", None, None)]
