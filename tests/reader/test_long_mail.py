"""What is read of a mail that is too long to read whole."""

from unittest.mock import patch

from pbmbot.games.communal.reader import network
from tests.support.beliefs import believing
from tests.support.readings import typed

LINE = "It has rained here all week and the garden is under water.\n"


def test_the_ends_and_the_numbered_lines_are_read():
    talk = LINE * 300
    reading = typed(f"1. pesto\n\n{talk}\n2. mirth\n\n{talk}\n5. cable", live=(1, 2, 5))
    assert reading.guesses == {1: "PESTO", 2: "MIRTH", 5: "CABLE"}
    assert "too long" in reading.doubts[0].text


def test_talk_at_both_ends_reaches_the_gm():
    notes = typed(f"Spring is late.\n{LINE * 600}The roof leaks.").notes
    assert notes.startswith("Spring is late.") and notes.endswith("The roof leaks.")


def test_the_end_of_a_very_long_line_is_read():
    reading = typed("It has rained all week. " * 1000 + "My guess for word 2 is MIRTH.")
    assert reading.guesses == {2: "MIRTH"}
    assert "rained all week" in reading.doubts[0].text


def test_a_long_mail_below_the_limit_is_read_whole():
    reading = typed(f"{LINE * 60}\nThe roof leaks.\n\n{LINE * 60}")
    assert "The roof leaks." in reading.notes and not reading.doubts


def test_the_doubt_cites_the_first_text_that_was_left_out():
    days = [f"On day {day:03} it rained here and the garden was under water." for day in range(400)]
    reading = typed("\n".join(days))
    last_read = max(day for day in range(200) if f"day {day:03}" in reading.notes)
    cited = reading.doubts[0].text.partition("“")[2].partition("”")[0]
    assert cited and cited in days[last_read] + days[last_read + 1]


def test_whole_lines_that_are_left_out_are_cited_too():
    reading = typed("\n" * 4000 + "The roof leaks.\n" + "\n" * 9000 + "1. pesto")
    assert "“The roof leaks.”" in reading.doubts[0].text


def test_only_so_many_numbered_lines_are_read_between_the_ends():
    gap = "\n" * 7000
    with patch.object(network, "views", believing({2: {"MIRTH": 1}})):
        reading = typed(f"Hi{gap}" + "1.pesto\n" * 50 + f"2.mirth{gap}Ann")
    assert reading.guesses.get(2) is None and "“2.mirth”" in reading.doubts[-1].text


def test_of_two_long_lines_the_first_is_cited():
    assert "rain" in typed("rain " * 3000 + "\n" + "snow " * 3000).doubts[-1].text
