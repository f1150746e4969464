"""A word beside a live target's name is never dropped in silence."""

from unittest.mock import patch

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from pbmbot.games.communal.reader import network
from pbmbot.games.communal.reader.cues import CHAT
from pbmbot.games.words.lists import word_list
from tests.support.beliefs import believing
from tests.support.readings import typed

NAMES = ("word {}", "Word {}:", "number {}", "target {}", "#{}", "no. {}")
JOINS = (
    "{name} {word}", "{name} is {word}", "{word} for {name}", "{word} on {name}", "{name}, {word}",
    "{word} ({name})", "{name} - {word}", "{word} {name}", "{name} gets {word}",
)  # fmt: skip
# None of these shows a question, working, or another round, game or person.
TALK = """the a my dear old boiler garden rain and but so with for on in at today we I you it is be
have very really not no just here there please sorry thanks lovely cold tea walk dog after before
because kitchen Martin Tuesday hope see read put make go up out , , . ! - 12 400""".split()
WORDS = st.sampled_from(word_list("lexicon"))
talk = st.lists(st.sampled_from(TALK), max_size=8).map(" ".join)


@pytest.mark.parametrize("views", [network.views, believing({})], ids=["shipped", "disbelief"])
@settings(max_examples=150)
@given(
    talk, talk, WORDS, st.booleans(), st.sampled_from(NAMES), st.sampled_from(JOINS),
    st.sampled_from([(2,), (2, 5), (1, 2, 3, 4, 5, 6, 7, 8)]),
)  # fmt: skip
@example("My answer for", "", "CRANE", True, "word {}", "{name} is {word}", (2, 5))
def test_a_word_beside_a_name_is_read_or_asked_about(
    views, before, after, word, loud, name, join, live
):
    # An everyday word in small letters may be talk, as in “word 2 is tough”.
    written = word if loud or word.lower() in CHAT else word.lower()
    text = f"Hello, {before} {join.format(name=name.format(2), word=written)} {after}"
    with patch.object(network, "views", views):
        reading = typed(text, live=live)
    assert word in reading.guesses.values() or any(2 in doubt.targets for doubt in reading.doubts)


@pytest.mark.parametrize(
    "text",
    [
        "Oh well, knelt",
        "I had a thought, so change 2 to GIRTH",
        "Can you put GIRTH in 2?",
        "Keep CLASS by you in case you won't wear it, but what I want is CLART.",
    ],
)
def test_a_word_that_is_put_forward_is_not_lost(text):
    reading = typed(text, live=(2, 5) if "2" in text else (2,))
    assert 2 in reading.guesses or reading.doubts[0].targets == (2,)
