"""Parsing a backlog on another core, one mail ahead of the mail being handled."""

import os
from collections.abc import Callable, Iterator, Sequence

from sqlalchemy import bindparam
from sqlmodel import select

from pbmbot.host.desk import Host
from pbmbot.host.worker import WorkerError
from pbmbot.mail.incoming import Incoming, parse
from pbmbot.store.tables import RawMail, StoredMail

BACKLOG = 50
"""Fewer mails than this are parsed sooner than a process is started."""
_STORED = (
    select(RawMail.raw, StoredMail.size).join(StoredMail).where(StoredMail.id == bindparam("id"))
)


def parsed_ahead(host: Host, ids: Sequence[int]) -> Iterator[Incoming | None]:
    """One for each id. None leaves a mail to the caller, who counts its attempts on it."""
    if len(ids) < BACKLOG or (os.cpu_count() or 1) < 2:
        yield from [None] * len(ids)
        return
    worker = host.parser

    def begin(id: int) -> Callable[[], Incoming | None]:
        with host.database.connection(write=False) as connection:
            stored = connection.execute(_STORED, {"id": id}).first()
        if stored is None:
            return lambda: None
        return worker.begin(parse, stored.raw, host.config.host.address, size=stored.size)

    given, last = 0, None
    try:
        wait = begin(ids[0])
        for following in ids[1:]:
            parsed, wait = wait(), begin(following)
            given += 1
            yield parsed
        last = wait()
    except (WorkerError, OSError):
        # Whatever failed once would likely fail for every mail, and slowly.
        pass
    finally:
        # It stays warm for the next backlog, unless it may still owe an answer from this one.
        if last is None:
            worker.stop()
    yield last
    yield from [None] * (len(ids) - given - 1)
