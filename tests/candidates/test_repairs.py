from idiom_spark.candidates.repairs import repairs, vocabulary
from idiom_spark.execution.frames import small_table


def repaired(spark, language, *uses):
    rows = [{"key": f"P\t{word}", "inner": 0, "forms": form, "count": count} for word, form, count in uses]
    wordings = small_table(spark, rows, "key string, inner int, forms string, count long")
    return {row.word: row.repaired for row in repairs(vocabulary(wordings, language)).collect()}


def test_a_word_is_spelled_as_the_corpus_mostly_does(spark):
    uses = [("œuvre/N", "œuvre", 5), ("oeuvre/N", "oeuvre", 2), ("oeuvre/N", "oeuvres", 2)]
    assert repaired(spark, "fr", *uses, ("cœur/N", "cœur", 1), ("coeur/N", "coeur", 3)) == {
        "oeuvre/N": "œuvre/N",
        "cœur/N": "coeur/N",
    }


def test_no_repair_brings_a_word_that_the_corpus_lacks(spark):
    uses = [("schläfst/V", "schläfst", 1), ("trägst/V", "trägst", 1), ("tragen/V", "trug", 1)]
    assert repaired(spark, "de", *uses) == {"trägst/V": "tragen/V"}
