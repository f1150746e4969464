"""Bounces and automatic mail. Neither is ever answered, but the GM may need to know."""

from dataclasses import replace
from functools import partial

from pbmbot.games.communal.reader import Reading
from pbmbot.host.agenda import tell_gm
from pbmbot.host.desk import Desk
from pbmbot.host.inbox.arrival import Arrival, Step
from pbmbot.host.inbox.junk import ignoring
from pbmbot.host.inbox.orders import offer
from pbmbot.host.inbox.parts import read_for
from pbmbot.host.inbox.senders import owner_of
from pbmbot.host.keys import keys_in
from pbmbot.host.outbox import failures
from pbmbot.host.outbox.sending import is_overtaken
from pbmbot.mail.incoming import Incoming
from pbmbot.reports.views import quoted
from pbmbot.store.queries import game_of, mails_cited, seats_at
from pbmbot.store.tables import Delivery, Matter, Outgoing, Player, StoredMail


def unless_a_players(arrival: Arrival) -> Arrival:
    """The mail as a person's, if a proven player plays in it and it only looked like a machine's.

    An inbox rule can send an out-of-office too, which may read as the command AWAY. From a player
    called postmaster, all mail is theirs that reports no failure.
    """
    mail, sender = arrival.mail, arrival.sender
    player = sender.player or next(iter(sender.seats), None)
    if not (mail.may_be_a_players and player and sender.owns_address):
        return arrival
    commands = any(call.name != "AWAY" or mail.kind == "bounce" for call in arrival.calls)
    readings = read_for(arrival, player).values() if game_of(arrival.desk.db, player).round else ()
    tried = any(
        r.guesses or r.checks or r.provisional or any(doubt.targets for doubt in r.doubts)
        for r in readings
    )
    chats = mail.kind == "bounce" and not (mail.failed or mail.diagnosis or mail.delayed)
    if commands or arrival.said.answer or tried or chats:
        return replace(arrival, mail=replace(mail, kind="message", reason=""))
    return arrival


def read_bounce(arrival: Arrival) -> Step | None:
    if arrival.mail.kind != "bounce":
        return None
    return Step(lambda a: a.outcomes.append(_trace_bounce(a.desk, a.stored, a.mail)))


def _trace_bounce(desk: Desk, stored: StoredMail, mail: Incoming) -> str:
    """Anyone can name a player in a bounce, so only one that cites our mail counts against it."""
    cited = mails_cited(desk.db, (*mail.cited, *mail.thread))
    # A bounced answer also cites the earlier mails of its thread, which did arrive.
    sent = max(cited, key=lambda mail: mail.id, default=None)
    if mail.limit and not mail.delayed and not mail.forged(None):
        if sent is None:
            return "a bounce for the account's sending limit, of no known mail"
        if _can_go_again(desk, sent):
            failures.send_later(desk, sent, stored.arrived, mail.limit)
            return f"a bounce for the account's sending limit: {sent.kind} {sent.id} will go again"
    # A mail that was cancelled stays so, or it could be retried.
    if sent and not mail.delayed and sent.state != Delivery.DROPPED:
        sent.state, sent.error = Delivery.BOUNCED, f"Bounced: see mail {stored.id}."
    if sent:
        player = desk.db.get(Player, sent.player_id) if sent.player_id else None
    else:
        named = (seat for address in mail.failed[:10] for seat in seats_at(desk.db, address))
        player = owner_of(desk, keys_in(mail.text)) or next(named, None)
    said = mail.diagnosis and f"The server said {quoted(mail.diagnosis, 300)}"
    why = " ".join(filter(None, [mail.cause, said])) or (
        f"The host found no reason in the notice: “pbmbot mail show {stored.id}” prints it."
    )
    fate = f"{'is delayed' if mail.delayed else 'bounced'}. {why}"
    if player:
        stored.player_id = player.id
        game = game_of(desk.db, player)
        text = f"{f'The {sent.kind}' if sent else 'A mail'} to {player.name} ({player.address})"
        tell_gm(desk, Matter.BOUNCE, f"{text} {fate}", game, player)
        return f"a bounce, traced to {player.name}"
    if sent and sent.key:
        # A digest about a bounced digest would bounce in its turn.
        tell_gm(desk, Matter.BOUNCE, f"A mail to {sent.recipient} {fate}", None, news=False)
    return "a bounce, of no player's mail"


def _can_go_again(desk: Desk, sent: Outgoing) -> bool:
    """It is still queued if the bounce has come before the server's word was noted."""
    recent = desk.now - sent.created < failures.GIVE_UP_AFTER
    on_its_way = sent.state in (Delivery.SENT, Delivery.QUEUED)
    return recent and on_its_way and not is_overtaken(desk, sent)


def read_automatic(arrival: Arrival) -> Step | None:
    """A person's mail can look automatic, so proven orders in one are put to the GM."""
    if arrival.mail.kind != "automatic":
        return None
    desk, player = arrival.desk, arrival.sender.player
    if player and game_of(desk.db, player).round:
        reading = read_for(arrival, player).get(player.id, Reading())
        if reading.guesses and not reading.tentative:
            return Step(partial(_offer_automatic, reading))
    return ignoring(f"automatic ({arrival.mail.reason})")


def _offer_automatic(reading: Reading, arrival: Arrival) -> None:
    player = arrival.sender.player
    assert player is not None
    arrival.stored.player_id, game = player.id, game_of(arrival.desk.db, player)
    offer(arrival, game, player, reading, "A mail looked automatic and was not answered")
    arrival.outcomes.append("automatic, with orders that were put to the GM")
