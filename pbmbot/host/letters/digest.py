"""The GM's digest: what needs a decision, and then the news.

GMs forward digests, and some play. So a digest has no target and no key, and no live guess but
those that a warning, a doubt or a note quotes.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta

from sqlalchemy import ColumnElement
from sqlmodel import col, select

from pbmbot.games.communal.rules import Outcome
from pbmbot.games.communal.settings import TITLE
from pbmbot.host import holds
from pbmbot.host.agenda import writer_of
from pbmbot.host.desk import Desk
from pbmbot.host.health import health
from pbmbot.host.letters.decisions import decisions
from pbmbot.host.letters.knockouts import counted_as_missing
from pbmbot.host.outbox.posting import UNSENT, Mail, cancel, post_to_gms
from pbmbot.host.wording import counted, listed, shortened, words
from pbmbot.reports.views import Digest, Section, quoted
from pbmbot.store.phases import Phase
from pbmbot.store.queries import all_games, awaiting_yes, open_items, status
from pbmbot.store.tables import Decided, Game, Item, Matter, Outgoing, Player
from pbmbot.when import spell

MOST_NEWS = 100
_NEWS = {
    Matter.NOTE: "Notes",
    Matter.BOUNCE: "Bounces",
    Matter.NEWS: "Other news",
    Matter.STRANGER: "Letters from strangers",
    Matter.IGNORED: "Ignored mail",
}


def send_digest(desk: Desk, game: Game | None, topic: str, result_of: int | None = None) -> None:
    post_to_gms(desk, digest(desk, game, topic, result_of))


def cancel_digests(desk: Desk, why: str, *which: ColumnElement[bool] | bool) -> int:
    """Drop those that have not gone yet. Their news goes in the next one."""
    which = (Outgoing.kind == "digest", *which)
    written = desk.db.exec(select(Outgoing.created).where(UNSENT, *which))
    in_them = col(Item.details)["shown"].as_string().in_([at.isoformat() for at in written])
    for item in desk.db.exec(select(Item).where(Item.decided == Decided.SHOWN, in_them)).all():
        item.decided = None
    return cancel(desk, why, *which)


def daily_is_due(desk: Desk) -> bool:
    host, zone = status(desk.db), desk.config.zone
    today = desk.now.astimezone(zone).date()
    times = (
        datetime.combine(today - timedelta(days=back), desk.config.schedule.digest_at, zone)
        for back in (0, 1)
    )
    last = host.digest_at or host.created
    clock_went_back = host.digest_at is not None and last > desk.now + timedelta(days=1)
    return clock_went_back or last < next(time for time in times if time <= desk.now)


def send_daily(desk: Desk) -> None:
    """For each game with news, or that still waits for its GM."""
    host = status(desk.db)
    host.digest_at = desk.now
    for game in all_games(desk.db):
        if game.news or game.held:
            send_digest(desk, game, "today's digest")
            desk.done.append(f"{game.name}: queued the daily digest")
    if host.news:
        send_digest(desk, None, "today's digest")
        desk.done.append("Queued the daily digest")


def digest(
    desk: Desk, game: Game | None, topic: str, result_of: int | None = None, *, to_all: bool = True
) -> Mail:
    """One that goes to every GM marks its news as shown."""
    playing = holds.readiness(desk, game) if game else []
    sections = [
        *([_result(desk, game, result_of)] if game and result_of else []),
        *(who_has_ordered(desk, game, playing) if game else []),
        *_news(desk, game, to_all),
        Section("The host", points=health(desk).lines),
    ]
    view = Digest(summary(desk, game), decisions(desk, game, playing), sections)
    if game is None:
        return Mail("digest", f"pbmbot: {topic}", view, heading="Digest: pbmbot")
    subject = f"{game.name} digest: {topic}"
    return Mail("digest", subject, view, game, f"{game.name}, digest: {TITLE}", game.round)


def summary(desk: Desk, game: Game | None) -> str:
    if game is None:
        return "This news belongs to no game."
    state = desk.state(game)
    if game.finished and not state.results:
        return f"{game.name} was ended before a round was played."
    if game.finished:
        return f"{game.name} is over. It was won by {listed(state.winners)}."
    if game.closing is None:
        return f"{game.name} has not started, and has {counted(len(state.live), 'player')}."
    if game.held:
        return f"Round {game.round} of {game.name} is held."
    how = "is in grace until" if game.phase is Phase.GRACE else "closes on"
    return f"Round {game.round} of {game.name} {how} {spell(game.closing, game.zone)}."


def who_has_ordered(
    desk: Desk, game: Game, playing: Sequence[holds.Readiness]
) -> Iterator[Section]:
    groups = {
        "Complete": [s.player for s in playing if not s.faults],
        "With a gap or a warning": [s.player for s in playing if s.faults and s.ordered],
        "Nothing yet": [s.player for s in playing if not s.ordered],
        "Asked for a YES": awaiting_yes(desk.db, game) if playing else [],
    }
    if playing:
        yield Section(
            f"Orders for round {game.round}",
            points=[
                f"{label} ({len(players):,}): {listed(map(_name, players))}."
                for label, players in groups.items()
                if players
            ],
        )
    if warnings := [text for seat in playing if seat.ordered for text in _warned(seat)]:
        yield Section("Warnings", points=shortened(warnings))
    if likely := [text for seat in playing for text in likely_guesses(seat)]:
        yield Section("Guesses that wait for the player's YES", points=shortened(likely))


def likely_guesses(seat: holds.Readiness) -> Iterator[str]:
    for number, likely in seat.likely.items():
        counting = "holds the round" if seat.holds else "counts even"
        fate = "does not count" if number in seat.waiting else counting
        yield (
            f"{seat.player.name} wrote {quoted(likely.sentence, 200)}, which was read as "
            f"{likely.word} (word {number}). It {fate} without a YES."
        )


def _name(player: Player) -> str:
    return player.name if player.address else f"{player.name} (by post)"


def _warned(seat: holds.Readiness) -> Iterator[str]:
    gaps = seat.gaps
    for number, fault in seat.faults.items():
        if number not in gaps:
            yield f"For {_name(seat.player)}: “{fault.sentence}”"
    if gaps:
        yield f"{seat.player.name} has no guess for {words(gaps)}."


def _result(desk: Desk, game: Game, number: int) -> Section:
    points, results = [], desk.state(game).results[number - 1]
    for target, result in results.items():
        outcomes = Counter(ruling.outcome for ruling in result.rulings.values())
        tally = ", ".join(f"{outcomes[o]:,} {o.replace('-', ' ')}" for o in Outcome if outcomes[o])
        fate = f"has the model word {' '.join(result.model)}" if result.model else "has closed"
        points.append(f"Target {target} {fate} ({tally}).")
    return Section(f"Round {number}", points=[*points, *counted_as_missing(results)])


def _news(desk: Desk, game: Game | None, to_all: bool) -> Iterator[Section]:
    """What does not fit waits for the next digest."""
    hosts = open_items(desk.db, None, *_NEWS)
    items = [*(open_items(desk.db, game, *_NEWS) if game else ()), *hosts]
    for matter, title in _NEWS.items():
        if shown := [item for item in items[:MOST_NEWS] if item.matter == matter]:
            yield Section(title, points=[_told(desk, item) for item in shown])
    if more := len(items[MOST_NEWS:]):
        yield Section(paragraphs=[f"{more:,} more will be in the next digest."])
    if to_all:
        for item in items[:MOST_NEWS]:
            item.decided = Decided.SHOWN
            item.details = {**item.details, "shown": desk.now.astimezone(UTC).isoformat()}
        status(desk.db).news = bool(more and hosts)
        if game:
            game.news = bool(more)


def _told(desk: Desk, item: Item) -> str:
    if item.matter == Matter.IGNORED:
        mails = counted(item.details["count"], "mail")
        return f"The host ignored {mails} since the last digest: spam, robots or strangers."
    writer = item.matter == Matter.NOTE and writer_of(desk, item)
    text = f"From {writer}: {item.text}" if writer else item.text
    return text if item.proven else f"{text} (The sender is not proven.)"
