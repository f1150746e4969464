"""What a player is told of their own orders. None of it depends on what the targets are."""

import re
from collections.abc import Collection, Container, Mapping, Sequence
from dataclasses import dataclass, field, replace

from pbmbot.games.communal.faults import Fault, faults
from pbmbot.games.communal.rules import Guesses, Outcome
from pbmbot.games.communal.settings import TITLE
from pbmbot.host.desk import Desk
from pbmbot.host.outbox.posting import Mail, notice
from pbmbot.host.wording import guesses_in_words, listed, words
from pbmbot.reports.views import Form, OnFile, Receipt, Section, quoted
from pbmbot.store.phases import Phase
from pbmbot.store.queries import guesses_of, orders_row
from pbmbot.store.tables import Game, Player
from pbmbot.when import spell, spell_short

_READ_AS = re.compile(r"I read this as ([^.]{1,300})\.")
_PROBLEMS = {
    Outcome.NOT_IN_LEXICON: "not in the lexicon",
    Outcome.INCONSISTENT: "against the clues",
    Outcome.DUPLICATE: "a duplicate",
    Outcome.MISSING: "incomplete",
}


@dataclass
class Filing:
    """What came of the orders in one mail."""

    taken: Collection[int] = ()
    remarks: list[str] = field(default_factory=list)
    cautions: list[str] = field(default_factory=list)
    asked: bool = False
    ahead: bool = False
    """They were kept for a round that is not open."""


def receipt(
    desk: Desk,
    game: Game,
    player: Player,
    filing: Filing,
    *,
    lead: str = "Your orders have arrived.",
    topic: str = "orders received",
    kind: str = "receipt",
    doubts: Sequence[str] = (),
    answers: Sequence[Section] = (),
    boards: bool = False,
    urging: bool = True,
) -> Mail:
    """Without `urging`, it answers mere talk, and makes nothing of the guesses still to come."""
    state = desk.state(game)
    row = orders_row(desk.db, player, state.round)
    live, guesses = state.live[player.name], row.by_target
    found = faults(state, player.name, guesses)
    urged = {n: fault for n, fault in found.items() if urging or n in guesses}
    likely = {} if game.frozen else {n: guess.word for n, guess in row.likely.items() if n in live}
    questions = _about_likely(
        likely, guesses, state.lexicon, holds=state.settings.missing == "hold"
    )
    held_back = ["The round will not go ahead early until you send orders again."]
    view = Receipt(
        round=state.round,
        lead=f"{_whose(game, player)} {lead}",
        problems=[*questions, *filing.cautions, *doubts, *_warnings(desk, game, urged)],
        on_file=[
            OnFile(
                n,
                guesses.get(n),
                n in urged,
                n in filing.taken and (n not in likely or likely[n] == guesses.get(n)),
                state.models[n] if boards else (),
                n in likely and n in row.unsure,
            )
            for n in live
            if urging or n in guesses
        ],
        deadline=deadline_sentence(game) if live else "You are out of every word.",
        consistency_checked=state.settings.warn_inconsistent,
        remarks=[*filing.remarks, *held_back * (row.provisional and game.early)],
        answers=answers,
    )
    outcomes = {fault.outcome for fault in found.values()}
    problems = ["unclear"] * bool(doubts) + [text for o, text in _PROBLEMS.items() if o in outcomes]
    if problems and kind == "receipt" and urging:
        topic = f"problem with your orders ({', '.join(problems)})"
    if likely and kind == "receipt" and urging:
        topic += ", please confirm"
    return Mail(
        kind,
        f"{game.name}, round {state.round}: {topic}",
        view,
        game,
        heading=f"{game.name}, orders for round {state.round}: {TITLE}",
        round=game.players_round,
        form=Form(state.round, tuple(urged)) if urged and not game.frozen else None,
        mend=next(iter(found)) if len(found) == 1 else None,
    )


def shown_as_likely(text: str) -> dict[int, str]:
    """The guesses that a receipt asked about, from its text or from a quote of it."""
    asked = _READ_AS.search(text)
    return (
        {int(n): word for n, word in re.findall(r"(\d+)[\s>]+([A-Z]+)", asked[1])} if asked else {}
    )


def short_receipt(game: Game, player: Player, topic: str, text: str, *more: Section | str) -> Mail:
    """One that does not list what is on file."""
    return notice("receipt", game, topic, f"{_whose(game, player)} {text}", *more)


def reminder(desk: Desk, game: Game, player: Player) -> Mail:
    """Before the deadline, or as grace begins."""
    if game.phase is Phase.GRACE:
        kind, topic = "grace", "last call for your orders"
        lead = "The deadline has passed and your orders are not complete, so you have extra time."
    else:
        kind, topic = "reminder", "reminder"
        state = desk.state(game)
        complete = not faults(state, player.name, guesses_of(desk.db, player, state.round))
        lacking = "confirmed" if complete else "complete"
        lead = f"The deadline is near, and your orders are not {lacking}."
    likely = orders_row(desk.db, player, desk.state(game).round).likely.values()
    wrote = [f"You wrote: {quoted(text)}" for text in dict.fromkeys(g.sentence for g in likely)]
    filing = Filing(remarks=wrote)
    mail = receipt(desk, game, player, filing, lead=lead, topic=topic, kind=kind, boards=True)
    return replace(mail, template=kind)


def too_late(game: Game, player: Player, round: int, *answers: Section) -> Mail:
    if game.frozen:
        after = (
            "The GM is correcting a round, and only they can change its orders. A report follows."
        )
    elif game.finished:
        after = "The game is over."
    else:
        after = (
            f"They were written without the new clues, so they do not count for round {game.round} "
            "either. Please reply to the new report with your orders."
        )
    text = f"Your orders came too late for round {round}, which has been adjudicated. {after}"
    # A reply to this may still be without the new clues, so it stays in the old round.
    return replace(
        short_receipt(game, player, "your orders were too late", text, *answers), round=round
    )


def kept_ahead(
    game: Game, player: Player, round: int, guesses: Guesses, *more: Section | str
) -> Mail:
    text = (
        f"The GM has gone back to round {game.round}. Your orders for round {round} are kept: "
        f"{quoted(guesses_in_words(guesses.items()))}. They will be checked when it opens again."
    )
    return replace(short_receipt(game, player, "your orders are kept", text, *more), round=round)


def deadline_sentence(game: Game) -> str:
    closing = game.closing
    if game.frozen:
        return "The GM is correcting this round, and only they can change its orders."
    if closing is None or game.held:
        return "The round is on hold. You may change your orders until it goes ahead."
    early = ", or an hour after everyone's are complete" if game.early else ""
    return f"Orders for round {game.round} close on {spell(closing, game.zone)}{early}."


def _whose(game: Game, player: Player) -> str:
    """People share addresses, and play several games."""
    return f"For {player.name}, in {game.name}."


def _about_likely(
    likely: Guesses, on_file: Guesses, lexicon: Container[str], *, holds: bool
) -> list[str]:
    if not likely:
        return []
    read_as = listed(f"{number} {word}" for number, word in likely.items())
    said = [f"I read this as {read_as}. Reply YES if that is right, or NO if it is not."]
    waiting = {number: word for number, word in likely.items() if on_file.get(number) != word}
    if counting := [word for number, word in likely.items() if number not in waiting]:
        fate = "will be left for the GM to settle" if holds else "will count"
        said.append(f"If you say nothing, {listed(counting)} {fate}.")
    for number, word in waiting.items():
        if number not in on_file or word in on_file.values():
            said.append(f"You have {word} for another word too, so it needs your YES to count.")
        else:
            said.append(f"{word} replaces {on_file[number]} only if you say YES.")
    unknown = {number: word for number, word in waiting.items() if word not in lexicon}
    warnings = (
        f"{word} (word {number}) is not in the lexicon." for number, word in unknown.items()
    )
    return [" ".join(said), *warnings]


def _warnings(desk: Desk, game: Game, found: Mapping[int, Fault]) -> list[str]:
    closing = game.closing
    by = f"by {spell_short(closing, game.zone)}" if closing and closing > desk.now else "soon"
    warnings = [
        f"{fault.sentence} Send another word {by}, or you will be out of word {number}."
        for number, fault in found.items()
        if fault.outcome is not Outcome.MISSING
    ]
    if gaps := [number for number, fault in found.items() if fault.outcome is Outcome.MISSING]:
        one, it = ("one", "it") if len(gaps) == 1 else ("one for each", "them")
        warnings.append(
            f"There is no guess for {words(gaps)}. Send {one} {by}, or you will be out of {it}."
        )
    return warnings
