"""The windows of several sentences that a trained reader sees."""

import pytest

from rdfkbc.extract.predictions import FoundPair, Predictions, predict_texts, segments_of, windows_of

OPENING = "# Ada Quill\n\nAda Quill is a painter of landscapes, whose works hang in many museums."
TEXT = OPENING + "".join(f"\n\nPicture {number} was\npainted in Rome." for number in range(30))


@pytest.mark.parametrize("width", [1, 60, 200, 5000])
def test_windows_hold_every_sentence_and_lead_back_to_the_text(width):
    windows, sentences = list(windows_of(TEXT, width)), [each.text for each in segments_of(TEXT)]
    assert all(any(sentence in window.text for window in windows) for sentence in sentences)
    for window in windows:
        assert len(window.text) <= width or window.text in sentences
        assert all(c == " " or c == TEXT[at] for c, at in zip(window.text, window.offsets, strict=True))


def test_each_window_has_the_opening_and_overlaps_the_last():
    windows = list(windows_of(TEXT, 200))
    assert len(windows) > 5 and all(each.text.startswith(" ".join(OPENING.split())) for each in windows)
    assert all(any(f"{n} was painted in Rome. Picture {n + 1} " in each.text for each in windows) for n in range(29))
    assert windows[-1].within((TEXT.index("Rome"), TEXT.index("Rome") + 4)) is None


def test_across_sentences_only_the_best_pair_of_two_names_is_kept():
    def predict(lines):
        pairs = [((0, 3), (12, 16), 1.0), ((0, 3), (34, 38), 2.0), ((24, 27), (12, 16), 0.5), ((0, 3), (17, 27), 3.0)]
        return [Predictions([], [FoundPair(left, right, "<p>", odds) for left, right, odds in pairs])]

    predict.width = 100
    [found] = predict_texts(predict, ["Ada went to Rome again.\n\nAda likes Rome."])
    assert sorted(pair.odds for pair in found.pairs) == [1.0, 2.0]
