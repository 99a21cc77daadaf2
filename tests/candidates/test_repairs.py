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


def test_a_verb_that_was_left_inflected_joins_its_infinitive(spark):
    verbs = [("porte", 9), ("porter", 2), ("montre", 3), ("montrer", 1), ("faire", 5), ("stipule", 1)]
    uses = [(f"{verb}/V", verb, count) for verb, count in verbs]
    assert repaired(spark, "fr", *uses, ("porte/N", "porte", 4)) == {"porte/V": "porter/V", "montre/V": "montrer/V"}


def test_an_infinitive_with_zu_inside_is_no_verb_of_its_own(spark):
    uses = [("herumzureden/V", "herumzureden", 2), ("herumreden/V", "herumreden", 1), ("zulassen/V", "zulassen", 1)]
    assert repaired(spark, "de", *uses) == {"herumzureden/V": "herumreden/V"}


def test_a_noun_that_no_dictionary_has_gives_way_to_the_lemma_of_its_form(spark):
    uses = [("nuez/N", "nuez", 1), ("nuec/N", "nueces", 3), ("mano/N", "manos", 2)]
    assert repaired(spark, "es", *uses) == {"nuec/N": "nuez/N"}


def test_an_infinitive_may_look_like_a_form_of_another_verb(spark):
    assert repaired(spark, "nl", ("voer/V", "voer", 5), ("voeren/V", "voeren", 17)) == {"voer/V": "voeren/V"}
