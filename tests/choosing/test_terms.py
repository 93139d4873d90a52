import lemminflect

from hoptrail.choosing.terms import _lemma_table, terms


def test_the_table_is_read_as_lemminflect_reads_it():
    table = _lemma_table()
    words = [word for word in [*list(table)[::97], *list(table)[-50:], "mice", "data"] if word.islower()]
    assert len(words) > 400
    for word in words:
        ours = {each for own in table[word].values() for each in own.lower().split("/")}
        assert ours == {each for own in lemminflect.getAllLemmas(word).values() for each in own}


def test_terms_are_lemmas_without_function_words():
    assert terms(["the", "mice", "were", "building", "zorks"]) == ["mouse", "build", "zork"]
