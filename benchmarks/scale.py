"""A whole round (orders in, receipts, adjudication, reports out) beside a bare loop.

python -m benchmarks.scale [PLAYERS]...

The bare loop fetches the same mails and, for each mail that the host sent, builds a MIME message
of the same size, commits one SQLite row and sends it.
"""

import re
import smtplib
import sqlite3
import sys
import time
from contextlib import suppress
from email.mime.multipart import MIMEMultipart
from email.mime.text import MIMEText
from multiprocessing import active_children, current_process
from pathlib import Path
from statistics import median

from imapclient import IMAPClient

from benchmarks.rig import GAME, HOST, in_a_child, open_round_three, put_in_mailbox, rig
from pbmbot import config
from pbmbot.daemon import Daemon
from pbmbot.games.communal.reader import network
from pbmbot.host.desk import Host
from pbmbot.host.inbox import intake
from pbmbot.host.outbox.sending import Outbox
from pbmbot.host.play import rounds, setup
from pbmbot.mail.imap import Batch, Fetched, Position
from pbmbot.mail.incoming import parse
from pbmbot.mail.smtp import Courier

MOST_TIMES_THE_BARE_LOOP = 3
MOST_TIMES_FOR_TEN_TIMES_THE_PLAYERS = 12
MOST_MEGABYTES = 300


def host_round(path):
    # A child imports its parent's main script. The parser's must be the command, as in a daemon.
    script = sys.modules["__main__"]
    script.__spec__, script.__file__ = None, str(Path(sys.executable).with_name("pbmbot"))
    with Daemon(Host(config.load(path))) as daemon:
        warm_up(daemon, min(path.with_name("replies").iterdir()).read_bytes())
        began = time.perf_counter()
        daemon.run_once()
        with daemon.host.desk() as desk:
            rounds.adjudicate(desk, setup.find_game(desk, GAME))
        daemon.run_once()
        seconds = time.perf_counter() - began
        return seconds, sum(map(peak_megabytes, [current_process(), *active_children()]))


def peak_megabytes(process):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) / 1024


def warm_up(daemon, raw):
    """A daemon starts its parser, loads the reader's networks, and compiles its templates and
    statements, once for all rounds.

    So it answers one mail beforehand, and adjudicates in a transaction that is taken back.
    """
    host = daemon.host
    host.parser.call(parse, raw)
    network.shipped()
    with host.desk() as desk:
        early = Fetched(raw.replace(b"Message-ID: <", b"Message-ID: <early"), desk.now, len(raw))
        intake.store(desk, "elsewhere", Batch([early], Position(1, 1)))
    for _ in intake.handle_waiting(host):
        pass
    with Courier(host.config) as courier:
        Outbox(host).send_due(courier)
    with suppress(InterruptedError), host.desk() as desk:
        rounds.adjudicate(desk, setup.find_game(desk, GAME))
        raise InterruptedError


def bare_loop(path, sent):
    settings = config.load(path)
    db = sqlite3.connect(path.with_name("bare.db"))
    db.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; CREATE TABLE sent (mail)")
    line = "x" * 74 + "\n"
    began = time.perf_counter()
    with IMAPClient(settings.imap.host, settings.imap.port, ssl=False) as imap:
        imap.login(settings.imap.username, settings.imap.secret())
        imap.select_folder("INBOX", readonly=True)
        uids = imap.search("ALL")
        for start in range(0, len(uids), 100):
            imap.fetch(uids[start : start + 100], ["BODY.PEEK[]"])
    with smtplib.SMTP(settings.smtp.host, settings.smtp.port, "localhost") as smtp:
        for _, recipient, kind, size in sent:
            mail = MIMEMultipart("alternative")
            mail["From"], mail["To"], mail["Subject"] = HOST, recipient, kind
            lines = (size - 500) // (len(line) + 1)
            mail.attach(MIMEText(line * (lines // 5), "plain"))
            mail.attach(MIMEText(line * (lines - lines // 5), "html"))
            raw = mail.as_bytes(policy=mail.policy.clone(linesep="\r\n"))
            with db:
                db.execute("INSERT INTO sent VALUES (?)", (raw,))
            smtp.sendmail(HOST, recipient, raw)
    return time.perf_counter() - began


def measure(players):
    with rig() as (dovecot, taken, path):
        replies = path.with_name("replies")
        replies.mkdir()
        in_a_child(open_round_three, path, players, replies)
        put_in_mailbox(dovecot, (file.read_bytes() for file in sorted(replies.iterdir())))
        seconds, megabytes = in_a_child(host_round, path)
        sent = taken()[1:]
        for kind in ("receipt", "report"):
            assert sum(mail[2] == kind for mail in sent) == players, f"a {kind} is missing"
        return seconds, in_a_child(bare_loop, path, sent), megabytes


def main(sizes):
    print("Players   Round  Bare loop  Ratio  Growth  Memory")
    met, last = True, None
    for players in sizes:
        # A short run is at the mercy of the machine, so small sizes take the median of five.
        runs = [measure(players) for _ in range(5 if players < 1000 else 1)]
        seconds, bare, megabytes = map(median, zip(*runs, strict=True))
        growth = seconds / last[1] * 10 * last[0] / players if last else 0
        print(
            f"{players:7,} {seconds:6.1f} s {bare:7.1f} s {seconds / bare:6.2f} "
            f"{f'{growth:.1f}' if last else '':>7} {megabytes:4.0f} MB",
            flush=True,
        )
        met &= seconds / bare <= MOST_TIMES_THE_BARE_LOOP and megabytes <= MOST_MEGABYTES
        met &= growth <= MOST_TIMES_FOR_TEN_TIMES_THE_PLAYERS
        last = players, seconds
    return not met


if __name__ == "__main__":
    sys.exit(main([int(size) for size in sys.argv[1:]] or [100, 1000, 10_000]))
