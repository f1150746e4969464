"""Opening the database, and its transactions.

A writer takes SQLite's write lock before it reads anything, so what it read still holds when it
commits. A transaction is on the disk when it ends: mail is sent on the strength of it.
"""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from datetime import datetime
from pathlib import Path
from typing import cast

from filelock import FileLock, Timeout
from sqlalchemy import URL, Connection, Engine, event
from sqlalchemy.exc import DatabaseError, IntegrityError
from sqlmodel import Session, create_engine

from pbmbot.errors import PbmError
from pbmbot.store.schema import OWNER_ONLY, bring_up_to_date
from pbmbot.store.tables import Status

PATIENCE = 90.0
"""Seconds to wait for another writer: several times what a round of 10,000 players takes."""


class StoreError(PbmError):
    """The machine's fault and not the mail's: a full disk, a lock, a damaged file."""


class Database:
    def __init__(self, path: Path, now: datetime, patience: float = PATIENCE) -> None:
        self.path = path
        # SQLite's own wait for a lock is a slow poll, so this process's threads queue here.
        self._writer = threading.Lock()
        with explained(path):
            bring_up_to_date(path)
        self._durable = _engine(path, patience, synchronous="FULL")
        self._quick = _engine(path, patience, synchronous="NORMAL")
        with self.transaction(write=False) as db:
            fresh = db.get(Status, 1) is None
        if fresh:
            with self.transaction() as db:
                db.add(db.get(Status, 1) or Status(id=1, created=now))

    @contextmanager
    def transaction(self, *, write: bool = True) -> Iterator[Session]:
        with (
            self._begun(self._durable, write) as connection,
            Session(connection, expire_on_commit=False, info={"fixed": not write}) as db,
        ):
            yield db
            if write:
                db.commit()

    def connection(self, *, write: bool = True) -> AbstractContextManager[Connection]:
        """For the bookkeeping of every mail: no session, and no wait for the disk.

        What it commits outlives the process. A power cut may take it, and then a mail is tried
        or sent once more.
        """
        return self._begun(self._quick, write)

    def compact(self) -> None:
        """Rewrite the file and its log, where deleted rows linger and take up room."""
        with explained(self.path), closing(sqlite3.connect(self.path, timeout=PATIENCE)) as db:
            db.execute("VACUUM")
            db.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        self._quick.dispose()
        self._durable.dispose()

    @contextmanager
    def _begun(self, engine: Engine, write: bool) -> Iterator[Connection]:
        turn = self._writer if write else nullcontext()
        with explained(self.path), turn, engine.begin() as connection:
            driver = cast(sqlite3.Connection, connection.connection.driver_connection)
            driver.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            yield connection
            if not write:
                driver.rollback()


def sole_use(path: Path) -> FileLock:
    """The daemon's lock, to be released by the caller. The system frees it if the process dies."""
    lock = FileLock(f"{path.resolve()}.lock", mode=OWNER_ONLY, thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise PbmError(f"A daemon is already running on {path}.") from None
    return lock


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (IntegrityError, sqlite3.IntegrityError):
        raise
    except (DatabaseError, sqlite3.DatabaseError) as error:
        cause = getattr(error, "orig", error)
        raise StoreError(f"The database {path} cannot be used: {cause}.") from None


def _engine(path: Path, patience: float, synchronous: str) -> Engine:
    """The driver begins no transaction of its own accord."""
    engine = create_engine(
        URL.create("sqlite", database=str(path)),
        connect_args={"timeout": patience, "isolation_level": None},
        hide_parameters=True,
    )

    @event.listens_for(engine, "connect")
    def prepare(connection: sqlite3.Connection, _: object) -> None:
        for pragma in ("journal_mode=WAL", f"synchronous={synchronous}", "foreign_keys=ON"):
            connection.execute(f"PRAGMA {pragma}")

    return engine
