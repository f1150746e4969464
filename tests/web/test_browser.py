"""The pages in Chromium, used with keys and clicks."""

import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from pbmbot.games.evil import rules
from pbmbot.games.evil.positions import read_rows

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]
TWO_ROWS = "CRANE:.Y..Y,BERET:..YG."
SIX_ROWS = f"{TWO_ROWS},DIVER:..GGG,HOVER:.GGGG,LOVER:.GGGG,MOVER:.GGGG"

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on the PATH.")
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def context(site):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE)
        yield browser.new_context(
            base_url=site,
            viewport={"width": 320, "height": 480},
            reduced_motion="reduce",
            permissions=["clipboard-read", "clipboard-write"],
        )
        browser.close()


@pytest.fixture(scope="module")
def page(context, site):
    """One tab for all the tests, since each new one starts a process."""
    page, faults = context.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
    page.on("request", lambda sent: sent.url.startswith(site) or faults.append(sent.url))
    yield page
    page.close()
    assert faults == []


def played(page):
    return page.get_by_role("img", name=re.compile(r"^Row \d"))


def draft(page):
    return page.locator("#draft")


def rows_in_link(page):
    return read_rows(page.evaluate("new URLSearchParams(location.search).get('rows')"))


def clipboard(page):
    return page.evaluate("navigator.clipboard.readText()")


def test_a_game_is_played_to_its_end_and_shared(page):
    page.goto("/")
    rows, guess = [], "LEAPT"
    while not rules.won(rows):
        page.keyboard.type(f"{guess.lower()}\n")
        expect(played(page)).to_have_count(len(rows) + 1)
        rows = rows_in_link(page)
        guess = rules.answers_left(rows)[0]

    assert len(rows) >= 5
    expect(page.locator("#message")).to_have_text(f"You won in {len(rows)} guesses.")
    expect(page.locator("#review li").first).to_contain_text("LEAPT kept a win in 5.")
    page.get_by_role("button", name="Copy the squares").click()
    expect(page.locator("#copied")).to_have_text("Copied.")
    heading, *squares = clipboard(page).splitlines()
    assert heading == f"Evil Wordle: won in {len(rows)} guesses"
    assert [read_rows(row.word + line)[0] for row, line in zip(rows, squares, strict=True)] == rows


def test_a_link_is_shared_even_over_plain_http_and_opens_the_same_game(page):
    page.goto(f"/?rows={TWO_ROWS}")
    page.evaluate("delete Navigator.prototype.clipboard")
    page.get_by_role("link", name="Give up").click()
    page.get_by_role("button", name="Copy the link").click()
    expect(page.locator("#copied p")).to_have_text("Copied.")

    page.evaluate("localStorage.clear()")
    page.goto("/")
    page.goto(clipboard(page))
    page.get_by_role("link", name="Play on").click()
    expect(draft(page)).to_be_visible()
    assert played(page).evaluate_all("rows => rows.map(row => row.ariaLabel)") == [
        "Row 1, CRANE: R yellow, E yellow, the rest grey",
        "Row 2, BERET: R yellow, E green, the rest grey",
    ]


def test_keys_do_what_a_player_means(page):
    page.goto(f"/?rows={TWO_ROWS}")
    expect(page.locator("#message")).to_contain_text("because the word has only one E")
    expect(page.get_by_role("button", name="E, green")).to_be_visible()

    page.keyboard.type("DiVe")  # As with Caps Lock.
    for shortcut in ("Control+b", "Meta+r", "Alt+r"):
        page.keyboard.press(shortcut)
    page.get_by_role("button", name="T, grey").click()
    page.keyboard.press("Enter")
    expect(page.locator(".fault")).to_have_text("DIVET is not in the word list.")

    page.keyboard.press("Backspace")
    page.get_by_role("button", name="R, yellow").click()
    page.keyboard.type("\n\ntower\n")
    expect(page.locator(".fault")).to_have_text("TOWER does not fit row 2 (BERET): T is ruled out.")
    assert [row.word for row in rows_in_link(page)] == ["CRANE", "BERET", "DIVER"]


def test_neither_undo_nor_back_loses_the_game(page):
    page.goto("/")
    page.keyboard.type("crane\n")
    expect(played(page)).to_have_count(1)
    page.keyboard.type(f"{rules.answers_left(rows_in_link(page))[0]}\n")
    expect(played(page)).to_have_count(2)
    game = rows_in_link(page)

    page.get_by_role("link", name="Undo").press("Enter")
    expect(played(page)).to_have_count(1)
    for rows_shown in (2, 1, 0):
        page.go_back()
        expect(played(page)).to_have_count(rows_shown)
    page.get_by_role("link", name="Resume your game").click()
    expect(played(page)).to_have_count(2)
    assert rows_in_link(page) == game


def test_the_game_to_resume_is_the_one_last_played(page):
    page.goto(f"/?rows={SIX_ROWS}")
    page.goto(f"/?rows={SIX_ROWS.partition(',LOVER')[0]}")
    page.keyboard.type("lover\n")
    expect(played(page)).to_have_count(5)
    page.locator("#new-game").click()
    page.locator("#resume").click()
    expect(played(page)).to_have_count(5)


def test_a_guess_outlasts_a_lost_connection(page, context):
    page.goto("/")
    context.set_offline(True)
    try:
        page.keyboard.type("crane\n")
        expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    finally:
        context.set_offline(False)
    page.keyboard.press("Enter")
    expect(played(page)).to_have_text(["CRANE"])


def test_a_long_game_and_the_keyboard_fit_a_small_phone_together(page):
    page.goto(f"/?rows={SIX_ROWS}")
    for part in (played(page).last, draft(page), page.locator(".keyboard")):
        expect(part).to_be_in_viewport(ratio=0.99)
    assert page.locator("#key-Q").evaluate("e => getComputedStyle(e).touchAction") == "manipulation"
    looks = "e => { const s = getComputedStyle(e); return s.borderRadius + s.textDecorationLine }"
    tiles = [page.locator(f".tile.{colour}").first for colour in ("green", "yellow", "grey")]
    assert len({tile.evaluate(looks) for tile in tiles}) == 3


@pytest.mark.parametrize(
    "address", ["/analyse?rows=CRANE:...YG&guess=HINGE", "/openers?sort=site&q=zz"]
)
def test_a_small_phone_neither_scrolls_sideways_nor_zooms(page, address):
    page.goto(address)
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    sizes = "fields => fields.map(field => parseFloat(getComputedStyle(field).fontSize))"
    assert min(page.locator("input, select").evaluate_all(sizes)) >= 16


def test_a_position_is_typed_clicked_sorted_and_followed(page):
    page.goto("/analyse?rows=CRANE:...YG")
    page.keyboard.type("noise\n")
    expect(page).to_have_url(re.compile(re.escape("NOISE:Y...G") + "$"))
    page.locator("#tile-2-3").click()
    expect(page).to_have_url(re.compile(re.escape("NOISE:Y.Y.G") + "$"))
    legal = rules.guesses_left(rows_in_link(page))
    words = page.locator("tbody .word a")
    expect(words).to_have_count(len(legal))
    expect(page.locator("#progress")).to_be_empty()

    for order in (legal, legal[::-1]):
        page.locator("#sort-word").press("Enter")
        expect(words).to_have_text(list(order))
    expect(page.locator("#sort-word")).to_be_focused()

    page.locator("#guess-HINGE").click()
    expect(page.locator("#chosen h2")).to_contain_text("HINGE wins in")
    expect(page.locator("#chosen h2")).to_be_in_viewport()
    page.locator("#chosen h3 + .replies a").first.click()
    expect(page.locator("#rows li")).to_have_count(3)
    assert rows_in_link(page)[2].word == "HINGE"


def test_a_pasted_position_that_no_word_gives_can_be_mended(page):
    page.goto("/analyse?rows=SALET:..YYY")
    page.get_by_label("Add a row").fill("title ⬜🟦🟦🟦🟧")
    page.keyboard.press("Enter")
    expect(page.locator(".fault")).to_contain_text("the first T is marked first")
    page.get_by_role("link", name="Use those marks").click()
    expect(page.locator(".words")).to_have_text("ELITE")


def test_long_work_shows_progress_and_holds_up_no_game(page):
    page.goto("/analyse?rows=FUZZY:..")
    page.locator("#mend").click()
    expect(page.locator("#progress")).to_contain_text("Working…")
    before = page.locator("#progress").inner_text()
    assert ",DIVER:" in page.request.get(f"/?rows={TWO_ROWS}&guess=diver").url
    expect(page.locator("#progress")).not_to_have_text(before, use_inner_text=True)
    expect(page.locator("#progress")).to_contain_text("Working…")
    page.goto("/")


def test_openers_are_searched_as_one_types(page):
    page.goto("/openers?within=5&sort=estimate3&q=c")
    page.locator("[name=q]").press("End")
    page.keyboard.type("l?pt")
    expect(page.locator("tbody .word a")).to_have_text(["CLAPT", "CLIPT", "CLEPT"])
    page.locator("#rankings").get_by_text("Turn 2").click()
    expect(page.locator("tbody .word a").first).to_have_text("ROATE")
    expect(page.locator("[name=q]")).to_have_value("")
