"""Greetings, sign-offs, the writer's name and a gateway's banner: none is a guess or a note."""

import re
from collections.abc import Container, Sequence
from itertools import pairwise

from pbmbot.replies.vocabulary import LETTER

_GREETING = re.compile(
    r"(?i:hi|hiya|hello|hey|howdy|dear|greetings|(?:good )?(?:morning|afternoon|evening)|hallo|hej"
    r"|hei|hoi|hola|bonjour|salut|ciao|aloha|g['’]day)"
    r"(?:,? (?:(?i:all|there|everyone|folks|again|gm|bot|host|team|sir|pbmbot)|[A-Z][a-z'’]+)){0,2}"
    r"[\s,.!:;)-]*"
)
_SIGN_OFF = re.compile(
    r"(?i:(?:great|super|lovely|perfect|grand|brill\w*|ok(?:ay)?|noted|fine|right|sorry)[\s,.!-]+)?"
    r"(?i:(?:(?:many |with |and )?thanks(?: again| a lot| so much| as ever)?|thank you(?: very much"
    r")?|thx|ta|cheers|(?:with )?(?:kind(?:est)? |best |warm(?:est)? )?regards|rgds|(?:all the )?"
    r"(?:very )?best(?: wishes)?|yours(?: sincerely| truly| ever| faithfully)?|sincerely|love|bye"
    r"|ttfn|take care|as ever|(?:viele |liebe |beste )?gr(?:ü|u|ue)(?:ß|ss)e?|mit freundlichen "
    r"grüßen|mfg|lg|mvh|cordialement|amitiés|saludos|saluti|groet(?:en|jes)?|x{1,3})\b[\s,.!&-]*)"
    r"{1,2}(?P<name>(?:[A-Z][a-z'’-]*\.? ?){0,2})[\s.!:)x]*"
)
_BANNER = re.compile(
    r"\W*(?:(?:caution|warning|attention|notice|external(?: e-?mail| sender)?)\b\W*)*"
    r"(?:this (?:e-?mail|message) (?:\w+ ){1,3}(?:an external \w+"
    r"|outside(?: of)? (?:the|y?our) \w+)\W*"
    r"(?:[a-z ,]{0,40}\b(?:click\w*|open\w*)\b[a-z ,/'’]{0,120}\W*)?"
    r"|you don['’]t often get e-?mail from \S+ learn why this is important(?: at \S+|<\S+>)?\W*)",
    re.IGNORECASE,
)
"""Where the host's provider adds one, it stands above every player's mail."""
_NAME = re.compile(r"[A-Z][a-z]+(?: [A-Z][a-z]*)?")
_LONGEST = 60


class Manners:
    def __init__(self, *names: str) -> None:
        self.names = frozenset(re.findall(f"{LETTER}+", " ".join(names).casefold()))

    @staticmethod
    def greets(text: str) -> bool:
        return len(text) < _LONGEST and bool(_GREETING.fullmatch(text))

    @staticmethod
    def closes(text: str) -> bool:
        return len(text) < _LONGEST and bool(_SIGN_OFF.fullmatch(text))

    @staticmethod
    def awaits_a_name(text: str) -> bool:
        found = _SIGN_OFF.fullmatch(text) if len(text) < _LONGEST else None
        return bool(found and not found["name"])

    @staticmethod
    def signer(text: str) -> str:
        """The name in a sign-off, as in “Yours, Ann”."""
        found = _SIGN_OFF.fullmatch(text) if len(text) < _LONGEST else None
        return found["name"].strip() if found else ""

    def is_writer(self, text: str) -> bool:
        """The writer's name, or part of it, perhaps with initials or a kiss."""
        if len(text) > _LONGEST or any(character.isdigit() for character in text):
            return False
        words = [word for word in re.findall(f"{LETTER}+", text.casefold()) if word.strip("x")]
        names = [word for word in words if len(word) > 1]
        return bool(names) and self.names.issuperset(names)

    def is_polite(self, text: str) -> bool:
        banner = len(text) < 300 and bool(_BANNER.fullmatch(text))
        return banner or self.greets(text) or self.closes(text) or self.is_writer(text)


def signers(lines: Sequence[str], known: Container[str] = ()) -> list[str]:
    """The names in and under sign-offs, in order.

    A `known` name, which is case-folded, needs no sign-off if it is on one of the last two lines.
    """
    texts, names = list(filter(None, lines)), []
    for at, (above, text) in enumerate(pairwise(["", *texts])):
        signed = Manners.signer(text)
        name = re.sub(r"(?: x+)+$", "", (signed or text[:_LONGEST]).strip(" .-"))
        if signed or Manners.awaits_a_name(above):
            signs = _NAME.fullmatch(name) or name.casefold() in known
        else:
            signs = at >= len(texts) - 2 and name.casefold() in known
        names += [name] if signs else []
    return names
