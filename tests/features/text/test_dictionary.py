import random

import pytest
from simplemma.strategies.dictionaries import DefaultDictionaryFactory

from sysselect.features.text.dictionary import dictionary_for
from sysselect.features.text.tokenizers import tokenize


def test_it_has_the_words_that_simplemma_has():
    lemmas = DefaultDictionaryFactory().get_dictionary("en")
    forms = random.Random(0).sample(sorted(filter(str.isalpha, lemmas)), 500)
    words = [changed for form in forms for changed in (form, form.upper(), form.capitalize(), form[::-1])]
    dictionary = dictionary_for("en")
    assert dictionary.has(words).tolist() == [word in lemmas for word in words]
    tokens = tokenize(words, "none")
    in_any_case = [any(each in lemmas for each in (word, word.lower(), word.capitalize())) for word in tokens.types]
    assert dictionary.knows_types(tokens).tolist() == in_any_case
    names = [lemmas.get(form.capitalize(), "").istitle() for form in forms]
    assert any(names)
    assert list(map(dictionary.has_as_name, forms)) == names


def test_a_word_at_the_start_of_a_sentence_is_known():
    assert dictionary_for("en").knows(["Bridges", "Brücken"]).tolist() == [True, False]


@pytest.mark.parametrize("language", ["zu", "../en", None])
def test_a_language_without_a_list_has_no_dictionary(language):
    assert dictionary_for(language) is None
