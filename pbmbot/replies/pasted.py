"""Tells a player's pasted letter from a list of guesses that a GM's own commands follow."""

import re
from collections.abc import Sequence

from pbmbot.replies.manners import Manners, signers

_OFFICE = re.compile(r"\b(?:the|editor|ed|bot|host|pbmbot)\b", re.IGNORECASE)


def is_a_letter(
    first: str, lines: Sequence[str], end: int, commands_follow: bool, gm: Manners, player: Manners
) -> bool:
    """`first` is what follows ORDERS FOR on its line, and `lines[:end]` is the list under it."""
    opens_with_talk = bool(first) and (
        bool(re.match(r"(?i)(?:dear|hi|hello)\b\W*[^\W\d]", first))
        or (any(lines[:end]) and not any(map(str.isdigit, first)))
    )
    goes_on_in_talk = not (first or commands_follow)
    signed = any(player.is_writer(text.rpartition(", ")[2]) for text in lines)
    # A GM may sign with another form of their name, or with their office.
    initials = {name[0] for name in gm.names}
    names = (name for name in signers(lines) if not _OFFICE.search(name))
    signed_by_another = not first and any(name[0].casefold() not in initials for name in names)
    return opens_with_talk or goes_on_in_talk or signed or signed_by_another
