import pytest

from rdfkbc.rdf.placeholders import is_placeholder


@pytest.mark.parametrize("cell", ["Not mentioned in the text", "Unknown.", "NOT_FOUND", "TBA", "(not stated)"])
def test_what_language_models_write_for_no_value(cell):
    assert is_placeholder(cell)


@pytest.mark.parametrize("cell", ["Not Available in Stores", "Unknown Pleasures", "Na"])
def test_a_name_that_begins_like_a_placeholder_is_none(cell):
    assert not is_placeholder(cell)
