"""From MIME parts to a letter: which parts are the text, and which are attachments."""

import re
from dataclasses import dataclass, field

from pbmbot.lines import Attachment, Letter, is_forward, split_subject
from pbmbot.mail.attribution import Parties
from pbmbot.mail.charsets import normalise
from pbmbot.mail.headers import Headers, NamedAddress
from pbmbot.mail.htmlguard import count_tags
from pbmbot.mail.htmltext import read_html
from pbmbot.mail.limits import Budget
from pbmbot.mail.mime import WINMAIL, Part
from pbmbot.mail.plain import Row, plain_rows
from pbmbot.mail.quoting import label

_SIGNATURE_PART = re.compile(r"(?:pgp|pkcs7)-(?:signature|keys)|/(?:x-)?vcard|/directory")
_WORD = re.compile(r"(?<![a-z])[a-z]{4,6}(?![a-z])")
_LINK = re.compile(r"<[a-z]+:[^<>\s]*+>|\[(?:cid|image):[^\[\]]*+\]|https?://\S++")
_NOT_LETTERS = re.compile(r"[^a-z]+")
_MOST_COMPARED = 200


@dataclass
class _Text:
    part: Part
    text: str


@dataclass
class _Contents:
    shown: list[_Text] = field(default_factory=list)
    alternatives: list[_Text] = field(default_factory=list)
    attachments: list[Attachment] = field(default_factory=list)
    packed: list[_Text] = field(default_factory=list)
    """The text in a winmail.dat, of which the mail mostly has a copy outside."""


def read_letter(root: Part, budget: Budget, host_address: str | None) -> tuple[Letter, str]:
    """The letter, and all the mail's text. Every limit is checked before any HTML is parsed."""
    contents = _Contents()
    _gather(root, contents, budget, is_body=True)
    rows, unread = _rows(contents.shown)
    if contents.packed and _is_news(packed := _rows(contents.packed)[0], rows):
        rows = packed + rows
    plain = [text for text in contents.alternatives if text.part.type != "text/html"]
    if not any(row.text for row in rows) and not "".join(unread).strip():
        rows, plain = _rows(plain)[0], []
    shown = "\n".join(row.text for row in rows)

    subject = root.headers.text("subject", 1000)
    sender = root.headers.mailbox("from")
    parties = _parties(root.headers, sender, host_address, subject)
    lines = label(rows, parties, forwarded=is_forward(subject))
    letter = Letter(
        tuple(lines),
        subject,
        tuple(contents.attachments),
        f"{sender.name} {sender.address.partition('@')[0]}".strip(),
        _plain_only(plain, f"{shown} {' '.join(unread)} {subject}"),
    )
    others = [normalise(text.text) for text in plain]
    others += [attachment.text for attachment in contents.attachments if attachment.text]
    return letter, "\n".join([shown, *others])


def _gather(part: Part, contents: _Contents, budget: Budget, *, is_body: bool = False) -> None:
    """`is_body` says that a text part here is the mail's own, whatever file name it has."""
    name = part.headers.filename
    attached = part.headers.keyword("content-disposition") == "attachment"
    if part.type == "multipart/alternative":
        _gather_alternatives(part, contents, budget)
    elif part.type == WINMAIL:
        inside = _Contents(shown=contents.packed, attachments=contents.attachments)
        for child in part.parts:
            _gather(child, inside, budget)
    elif part.type.startswith("multipart/"):
        for at, child in enumerate(part.parts):
            # Pictures that belong to the HTML, whatever their disposition says.
            if part.type != "multipart/related" or not child.type.startswith("image/"):
                _gather(child, contents, budget, is_body=is_body and not at and _leads(part))
    elif _SIGNATURE_PART.search(part.type):
        pass
    elif part.type in ("text/plain", "text/html") and (
        is_body or not (name or attached) or _is_split_off(part, name)
    ):
        text = part.text(budget)
        budget.spend(tags=count_tags(text) if part.type == "text/html" else 0)
        contents.shown.append(_Text(part, text))
    elif name.lower().endswith(".txt") or (part.type == "text/plain" and "." not in name):
        contents.attachments.append(Attachment(name or "a text file", normalise(part.text(budget))))
    elif part.type == "message/rfc822" or name.lower().endswith(".eml"):
        contents.attachments.append(Attachment(name or "a forwarded mail", mail=part.data()))
    elif attached or not part.type.startswith("image/"):
        contents.attachments.append(Attachment(name or "a file with no name"))


def _leads(multipart: Part) -> bool:
    """Whether its first part can be the body. Apple Mail puts attached text files inline."""
    first, *rest = multipart.parts
    if first.headers.keyword("content-disposition") == "attachment":
        return False
    return not first.headers.filename.lower().endswith(".txt") or not any(
        part.type in ("text/plain", "text/html") and not part.headers.filename for part in rest
    )


def _is_news(rows: list[Row], known: list[Row]) -> bool:
    """Whether most of the words in the rows are missing from the known ones."""
    words, old = (set(re.findall(r"\w+", " ".join(r.text for r in each))) for each in (rows, known))
    return len(words - old) * 2 > len(words)


def _is_split_off(part: Part, name: str) -> bool:
    """Exchange makes an attachment of any text that follows a picture."""
    return bool(re.fullmatch(r"ATT\d{5}\.(?:txt|html?)", name)) and bool(part.body)


def _gather_alternatives(part: Part, contents: _Contents, budget: Budget) -> None:
    choices = []
    for child in part.parts:
        if child.parts or child.type in ("text/plain", "text/html"):
            choices.append(choice := _Contents())
            _gather(child, choice, budget, is_body=True)
    if not choices:
        contents.attachments.append(Attachment("text in an unknown format"))
        return
    best = max(reversed(choices), key=lambda c: sum(t.part.type == "text/html" for t in c.shown))
    contents.shown += best.shown
    for choice in choices:
        contents.alternatives += choice.alternatives + ([] if choice is best else choice.shown)
        contents.attachments += choice.attachments


def _rows(texts: list[_Text]) -> tuple[list[Row], list[str]]:
    rows: list[Row] = []
    unread: list[str] = []
    for text in texts:
        if text.part.type == "text/html":
            page = read_html(text.text)
            rows += page.rows
            unread += page.unread
        else:
            parameter = text.part.headers.parameter
            flowed = parameter("content-type", "format").lower() == "flowed"
            delsp = parameter("content-type", "delsp").lower() == "yes"
            rows += plain_rows(text.text, flowed=flowed, delsp=delsp)
    return rows, unread


def _plain_only(plain: list[_Text], html_text: str) -> tuple[str, ...]:
    """The parts lay out the same words differently, so words alone are compared."""
    html_text = html_text.lower()
    words = set(_WORD.findall(" ".join(text.text for text in plain).lower()))
    extra = words - set(_WORD.findall(html_text))
    if not extra:
        return ()
    letters = _NOT_LETTERS.sub("", html_text)
    extra -= {word for word in sorted(extra)[:_MOST_COMPARED] if word in letters}
    lines = (_LINK.sub("", row.text) for row in _rows(plain)[0] if not row.marks) if extra else ()
    return tuple(line for line in lines if not extra.isdisjoint(_WORD.findall(line.lower())))


def _parties(
    headers: Headers, sender: NamedAddress, host_address: str | None, subject: str
) -> Parties:
    def names(*known: str | None) -> tuple[str, ...]:
        return tuple(name.casefold().replace("’", "'").strip("' ") for name in known if name)

    to = headers.mailbox("to")
    host = to if host_address in (None, to.address) else NamedAddress()
    return Parties(
        names(sender.address, sender.name),
        names(host_address, host.address, host.name),
        split_subject(subject)[1].casefold(),
    )
