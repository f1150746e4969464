import pytest

from tests.support.club import ANN, BOB, CAT, EVE, kinds, only

HOLLY, IVY = {1: "CRANE", 2: "VIVID"}, {1: "TOAST", 2: "MUMMY"}


@pytest.fixture
def zine(game):
    """Ann is in Holly and Ivy, Bob in Holly alone, and Cat in Ivy alone."""
    game.holly = game.last(ANN)
    game.start("Ivy", (ANN, CAT))
    return game


def test_a_heading_sends_what_follows_to_its_game(zine):
    headings = ["{}", "{}:", "GAME {}", "These are for {}.", "** {} **", "{}, round 1", "For {}:"]
    words = iter(
        "crane toast slate mirth pesto glyph fuzzy grown cable tulip dozen waltz nymph vixen".split(
            " "
        )
    )
    for heading in headings:
        holly, ivy = next(words), next(words)
        sections = (
            f"{heading.format('Ivy')}\n1. {ivy}\n2. mummy",
            f"{heading.format('Holly')}\n1. {holly}\n2. vivid",
        )
        mails = zine.reply(zine.holly, "Hi Pat,\n\n{}\n\n{}\n\nAnn".format(*sections))
        assert zine.on_file("Ann") == {1: holly.upper(), 2: "VIVID"}, heading
        assert zine.on_file("Ann", "Ivy") == {1: ivy.upper(), 2: "MUMMY"}, heading
        named = sorted(
            game for mail in mails for game in ("Holly", "Ivy") if f"Ann, in {game}" in mail.text
        )
        assert named == ["Holly", "Ivy"], heading


def test_these_are_for_ivy_leaves_the_holly_orders_alone(zine):
    zine.reply(zine.holly, "1 crane\n2 vivid")
    for text in (
        "Pat, these are for Ivy.\n1 toast\n2 {}",
        "1 toast\n2 {}\n\nThese are for Ivy, by the way.",
        "Ivy: 1 toast, 2 {}",
        "Sorry to be late with my Ivy guesses, but here they are at last:\n1 toast\n2 {}",
    ):
        for word in ("mummy", "fuzzy"):
            zine.reply(zine.holly, text.format(word))
            assert zine.on_file("Ann") == HOLLY, text
            assert zine.on_file("Ann", "Ivy") == {1: "TOAST", 2: word.upper()}, text


def test_a_game_that_we_do_not_host_reaches_the_gm_whole(zine):
    rivals = "Railway Rivals:\n1. Leeds - Derby\n2. Crewe - Stoke"
    zine.reply(zine.holly, f"Holly:\n1 crane\n2 vivid\n\n{rivals}\n\nIvy:\n1 toast\n2 mummy")
    assert (zine.on_file("Ann"), zine.on_file("Ann", "Ivy")) == (HOLLY, IVY)
    assert " ".join(rivals.split()) in only(zine.gm("GAME Holly\nDIGEST")).text


def test_no_heading_reaches_a_seat_at_another_address(zine):
    zine.order(BOB, "1 crane\n2 vivid")
    for heading in ("Ivy:", "GAME Ivy", "Cat in Ivy:", "These are for Ivy."):
        assert "no seat in “Ivy”" in zine.order(BOB, f"{heading}\n1 toast\n2 mummy").text, heading
        assert zine.on_file("Bob") == HOLLY
    for heading in ("Ann:", "ORDERS FOR Ann"):
        zine.order(BOB, f"{heading}\n1 toast\n2 mummy")
        assert zine.on_file("Bob") == HOLLY
    assert not (zine.on_file("Ann") or zine.on_file("Ann", "Ivy") or zine.on_file("Cat", "Ivy"))


def test_an_unproven_mail_for_two_games_needs_one_yes(zine):
    question = only(
        zine.send(ANN, "Holly\n1 crane\n2 vivid\nIvy\n1 toast\n2 mummy\n\nCheque is in the post.")
    )
    assert "For Ann in Ivy, round 1: “TOAST" in question.text and not zine.on_file("Ann")
    assert kinds(zine.reply(question, "YES")) == [(ANN, "receipt")] * 2
    assert (zine.on_file("Ann"), zine.on_file("Ann", "Ivy")) == (HOLLY, IVY)
    assert only(zine.gm("GAME Ivy\nDIGEST")).text.count("Cheque is in the post") == 1


def test_two_players_at_one_address_order_under_their_names(club):
    club.start(players=(f"Ann Lee <{ANN}>", f"Tom Lee <{ANN}>"))
    report = next(mail for mail in club.sent if mail.to == ANN)
    club.start("Ivy", (f"Tom Lee <{ANN}>",))
    text = "Ann:\n1 crane\n2 vivid\n\nTom's:\n1 toast\n2 mummy\n\n"
    text += "Tom, Ivy:\n1 glyph\n2 fuzzy\n\nLove,\nAnn"
    mails = club.reply(report, text)
    assert (club.on_file("Ann Lee"), club.on_file("Tom Lee")) == (HOLLY, IVY)
    assert club.on_file("Tom Lee", "Ivy") == {1: "GLYPH", 2: "FUZZY"} and len(mails) == 3
    mails = club.reply(report, "ORDERS FOR Tom: 1 slate")
    assert (club.on_file("Ann Lee"), club.on_file("Tom Lee")[1]) == (HOLLY, "SLATE")


def test_a_proven_reply_from_a_twin_of_the_address_is_the_players(club):
    club.start(players=("Ann <ann.lee@gmail.com>", BOB))
    twins = {"annlee@gmail.com": "crane", "ann.lee+zine@googlemail.com": "slate"}
    for twin, word in twins.items():
        receipt = only(club.send(twin, f"1 {word}", club.last("ann.lee@gmail.com", "report")))
        assert (receipt.kind, club.on_file("Ann")) == ("receipt", {1: word.upper()})
    assert kinds(club.send("annlee@gmail.com", "1 toast")) == [("annlee@gmail.com", "stranger")]


@pytest.mark.parametrize("answering_from", [ANN, EVE])
def test_the_way_out_from_another_address_works(game, answering_from):
    question = only(game.send(EVE, "1 crane\n2 vivid", game.last(ANN)), ANN, "question")
    move = only(game.send(answering_from, "YES", question), EVE, "question")
    assert game.on_file("Ann") == HOLLY and "Item" not in game.digest().text
    game.reply(move, "YES")
    assert only(game.send(EVE, "1 toast", game.last(ANN, "report"))).to == EVE
    assert game.on_file("Ann")[1] == "TOAST"


def test_several_games_may_share_a_line_or_be_numbered(zine):
    words = iter(["slate", "mirth", "pesto", "glyph", "fuzzy", "grown", "cable", "tulip", "dozen"])
    for text in (
        "Holly: 1 crane 2 vivid. Ivy: 1 {} 2 mummy.",
        "Ivy: 1 {} 2 mummy; Holly: 1 crane 2 vivid",
        "1 {}\n2 mummy\n\nThose were for Ivy. For Holly:\n1 crane\n2 vivid",
        "1. Holly\n1 crane\n2 vivid\n2) Ivy\n1 {}\n2 mummy",
        "1 {}\n2 mummy\n(Ivy)",
        "Ann - Ivy - Round 1\n1 {}\n2 mummy",
        "Ivy orders, issue 212\n1 {}\n2 mummy",
    ):
        zine.reply(zine.holly, text.format(word := next(words)))
        assert zine.on_file("Ann", "Ivy") == {1: word.upper(), 2: "MUMMY"}, text
        assert zine.on_file("Ann") == HOLLY, text


def test_a_word_about_another_game_moves_no_guess_there(zine):
    for after in ("Ivy orders to follow", "Ivy: nothing from me this time"):
        zine.reply(zine.holly, f"1 crane\n2 vivid\n\n{after}")
        assert (zine.on_file("Ann"), zine.on_file("Ann", "Ivy")) == (HOLLY, {}), after
    zine.reply(zine.holly, "These are for Jotto.\n1 toast\n2 mummy")
    assert zine.on_file("Ann") == HOLLY


def test_one_of_a_couple_who_answers_the_others_report(club):
    club.start(players=[f"Tom Hay <{ANN}>", f"Sue Hay <{ANN}>"])
    toms = next(mail for mail in club.sent if mail.kind == "report" and mail.to == ANN)
    club.reply(toms, "Sue:\n1 toast\n2 mummy\n\nAnd mine:\n1 crane\n2 vivid")
    assert (club.on_file("Tom Hay"), club.on_file("Sue Hay")) == (HOLLY, IVY)
    club.reply(toms, "Tom: 1 crane\n\nMine: 2 fuzzy")
    assert (club.on_file("Tom Hay"), club.on_file("Sue Hay")[2]) == (HOLLY, "FUZZY")
    questions = club.reply(toms, "1 glyph\n2 pesto\n\nLove,\nSue")
    assert club.on_file("Tom Hay") == HOLLY
    club.reply(next(mail for mail in questions if "from Sue Hay" in mail.text), "YES")
    assert (club.on_file("Tom Hay"), club.on_file("Sue Hay")) == (HOLLY, {1: "GLYPH", 2: "PESTO"})
    club.gm("ORDERS FOR Tom\nDear Pat,\nSue: 1 slate\nTom")
    assert (club.on_file("Tom Hay"), club.on_file("Sue Hay")[1]) == (HOLLY, "SLATE")


def test_the_question_about_a_key_from_elsewhere_shows_all_that_a_yes_would_file(zine):
    mails = zine.send(EVE, "1 crane\n2 vivid\n\nIvy:\n1 toast\n2 mummy", zine.holly)
    assert "A question has gone" in only(mails, EVE).text
    assert "For Ann in Ivy: TOAST" in only(mails, ANN).text
    zine.reply(only(mails, ANN), "YES")
    assert (zine.on_file("Ann"), zine.on_file("Ann", "Ivy")) == (HOLLY, IVY)


def test_a_line_that_says_there_are_no_orders_for_a_game_is_no_heading(zine):
    zine.order(ANN, "Ivy:\n1 toast\n2 mummy")
    for above in ("Ivy orders to follow.", "Ivy: no change", "Nothing for Ivy:", "Not Ivy:"):
        zine.reply(zine.holly, f"{above}\n\n1 crane\n2 vivid")
        assert (zine.on_file("Ann"), zine.on_file("Ann", "Ivy")) == (HOLLY, IVY), above


@pytest.mark.parametrize(
    "section",
    [
        "Diplomacy:\nA Par - Bur\nPRESS: Death to Austria",
        "Railway Rivals\nLeeds - Derby\n\nPRESS: Death to Austria",
        "Diplomacy:\nPRESS: Death to Austria",
        "Ivy:\n1 toast\nPRESS: Death to Austria",
        "Ivy:\nPRESS: Death to Austria",
        "Ivy\nPRESS: Death to Austria",
        "GAME Jotto\n1 toast\nSTATEMENT: Death to Austria",
    ],
)
def test_press_for_a_game_in_which_the_writer_has_no_seat_here_is_a_note(zine, section):
    zine.order(BOB, f"Holly:\n1 crane\n2 vivid\nPRESS: Good luck\n\n{section}")
    decisions, notes = only(zine.gm("GAME Holly\nDIGEST")).text.split("Notes")
    assert "Good luck" in decisions and "Austria" not in decisions
    assert "Death to Austria" in notes and zine.on_file("Bob") == HOLLY


def test_press_is_ours_again_under_our_heading_or_the_sign_off(game):
    for above in ("Holly:\n1 crane", "Holly:", "Cheers,\nAnn"):
        answer = game.order(ANN, f"Diplomacy:\nA Par - Bur\n\n{above}\nPRESS: Good luck")
        assert "Your press goes in" in answer.text, above


@pytest.mark.parametrize("heading", ["Ivy:", "Ivy"])
def test_press_under_another_of_the_writers_games_is_for_that_game(zine, heading):
    holly, ivy = zine.reply(zine.holly, f"1 crane\n2 vivid\n\n{heading}\nPRESS: Good luck")
    assert "Good luck" not in holly.text and zine.on_file("Ann") == HOLLY
    assert ivy.subject.startswith("Ivy") and "Your press goes in" in ivy.text


def test_another_games_press_in_a_pasted_letter_is_a_note(game):
    game.gm("ORDERS FOR Ann\n1 crane\n2 vivid\n\nDiplomacy:\nA Par - Bur\nPRESS: Death to Austria")
    digest = game.digest().text
    assert "Death to Austria" in digest and "offers press" not in digest


@pytest.mark.parametrize(
    "signed",
    ["Alex", "alex x", "Love, Alex", "Love,\nAlex\n\nPS Sorry.\nI am late."],
)
def test_the_host_asks_whose_the_guesses_are_however_the_other_has_signed(club, signed):
    club.start(players=[f"Tom Hay <{ANN}>", f"Alex Hay <{ANN}>"])
    toms = next(mail for mail in club.sent if mail.kind == "report" and mail.to == ANN)
    mails = club.reply(toms, f"1 glyph\n2 pesto\n\n{signed}")
    assert kinds(mails) == [(ANN, "question")] * 2 and not club.on_file("Tom Hay")
