"""Which of an expression's translations are listed."""

from idiom_spark.translations.entries import Translation, best_listed


def listed(*found):
    return [
        each.text for each in best_listed(Translation(text, sureness, [], count) for text, sureness, count in found)
    ]


def test_a_doubtful_phrase_that_only_adds_words_to_a_sure_one_is_left_out():
    longer = "play a part in future", 0.5, 3
    assert listed(("play a part", 0.95, 9), longer) == ["play a part"]
    assert listed(("play a part", 0.7, 9), longer) == ["play a part", "play a part in future"]


def test_a_piece_of_a_better_phrase_stays_only_if_it_is_likely():
    assert listed(("rip off", 0.8, 9), ("rip", 0.5, 4)) == ["rip off"]
    assert listed(("give up", 0.8, 9), ("give", 0.7, 4)) == ["give up", "give"]
