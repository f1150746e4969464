"""Tells a person's mail from a machine's. The first rule that fits decides.

A read receipt or an out-of-office can have a bounce's headers, so the rules that know those for
certain come before the rules that know a bounce only by its empty sender.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from pbmbot.mail.headers import Headers
from pbmbot.mail.mime import Part

_DAEMON = re.compile(
    r"(?:^|[<\s\"])(?:mailer[-_. ]?daemon|post[-_.]?master|mail[-_.]delivery[-_.]\w+)(?:@|>|$)",
    re.I,
)
SPAM_TAG = re.compile(r"^(?:[\[*{(]+\s?(?:possible )?(?:spam|junk)\??\s?[\]*})]+\s?)+", re.I)
_GATEWAY_TAGS = re.compile(
    r"(?:\W*+(?:(?<=[\[({<*#])[^\[\](){}<>*#]{1,40}[\])}>*#]"
    r"|(?:ext|extern\w*(?: e?-?mail| sender)?|caution|warning|spam)\b))*+\W*+",
    re.IGNORECASE,
)
_REACTION = re.compile(
    r"\[(?:like|heart|celebrate|laugh|surprised|sad)\]\s[^\d:]{1,120}:\W*$"
    r"|\b(?:reacted to your message|hat auf ihre nachricht reagiert"
    r"|a réagi à votre message|(?:reaccionó|ha reaccionado) a (?:su|tu) mensaje"
    r"|ha reagito al (?:tuo )?messaggio|reagiu à sua mensagem"
    r"|heeft (?:gereageerd op|op) (?:uw|je) bericht(?: gereageerd)?) ?:\W*$",
    re.IGNORECASE,
)
_NO_REPLY = re.compile(r"(?:^|[-_.+])(?:no|do[-_.]?not|ne[-_.]?pas)[-_.]?(?:reply|repondre)\b")
_AWAY_SUBJECT = re.compile(
    r"(?:auto(?:matic|mated)?[- ]?(?:reply|response|answer)|auto|out of (?:the )?office"
    r"(?: auto ?reply| reply)?|automatische antwort|abwesenheitsnotiz|réponse automatique"
    r"|respuesta automática|risposta automatica|resposta automática|automatisch antwoord|autosvar"
    r"|automatisk[t]? svar|automaattinen vastaus|odpowiedź automatyczna|автоматический ответ"
    r"|自动回复|自動応答)\s?(?:re)?:",
    re.IGNORECASE,
)
_FAILURE_SUBJECT = re.compile(
    r"undeliver(?:able|ed)(?::| mail| message)|returned mail:|failure notice$"
    r"|(?:mail )?delivery (?:status notification|fail(?:ed|ure)(?::|$))",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Evidence:
    headers: Headers
    sender: str
    host_address: str | None
    parts: tuple[Part, ...] = ()
    """None of them, where the mail is past a limit."""
    fresh: str = ""
    """The fresh text, on one line."""
    from_player: bool = False
    """Whether to suppose that a player wrote it, and overlook what a player's mail can have."""

    def has(self, *names: str) -> bool:
        return any(name in self.headers for name in names)

    def has_part(self, kind: str) -> bool:
        return any(part.type == kind for part in self.parts)

    @property
    def report(self) -> str | None:
        if self.headers.keyword("content-type") != "multipart/report":
            return None
        return self.headers.parameter("content-type", "report-type").lower()

    @property
    def submitted(self) -> str:
        said = self.headers.keyword("auto-submitted") or "no"
        passed_on = said == "auto-generated" and self.has("x-ms-exchange-inbox-rules-loop")
        return "no" if self.from_player and passed_on else said

    @property
    def subject(self) -> str:
        """Without the tags that gateways put first, such as "[External]"."""
        return _GATEWAY_TAGS.sub("", self.headers.text("subject"), count=1)

    def is_daemon(self, address: str) -> bool:
        is_own = (
            self.sender.startswith("postmaster@") and address.strip("<>").lower() == self.sender
        )
        return bool(_DAEMON.search(address)) and not (self.from_player and is_own)


def _is_read_receipt(mail: Evidence) -> bool:
    return mail.report == "disposition-notification" or mail.has_part(
        "message/disposition-notification"
    )


def _is_reaction(mail: Evidence) -> bool:
    """Outlook's has no header or part to know it by: only a line that ends its text."""
    return (
        mail.has_part("text/vnd.google.email-reaction+json")
        or any(part.headers.keyword("content-disposition") == "reaction" for part in mail.parts)
        or (len(mail.fresh) < 1000 and bool(_REACTION.search(mail.fresh)))
    )


def _is_delivery_receipt(mail: Evidence) -> bool:
    reports = [part for part in mail.parts if part.type == "message/delivery-status"]
    status = b"".join(bytes(part.body[:20_000]) for part in reports).lower()
    actions = set(re.findall(rb"action: *(\w+)", status))
    return bool(actions) and actions <= {b"delivered", b"relayed", b"expanded"}


def _is_out_of_office(mail: Evidence) -> bool:
    flagged = mail.has("x-autoreply", "x-autorespond", "x-autoresponder", "x-vacation")
    return flagged or bool(_AWAY_SUBJECT.match(mail.subject))


def _has_no_sender(mail: Evidence) -> bool:
    path = mail.headers.get("return-path") if mail.has("return-path") else "unknown"
    nobody = not mail.headers.get("from") or mail.headers.get("from").endswith("<>")
    return nobody or path.replace(" ", "") in ("", "<>") or mail.is_daemon(path)


def _is_bulk(mail: Evidence) -> bool:
    said = {mail.headers.keyword("precedence"), mail.headers.keyword("x-precedence")}
    return not said.isdisjoint({"bulk", "junk", "list", "auto_reply"})


class Rule(NamedTuple):
    name: str
    kind: Literal["bounce", "automatic"]
    fits: Callable[[Evidence], object]


RULES = (
    Rule("our own mail", "automatic", lambda m: m.sender == m.host_address),
    Rule("read receipt", "automatic", _is_read_receipt),
    Rule("reaction", "automatic", _is_reaction),
    Rule("delivery receipt", "automatic", _is_delivery_receipt),
    Rule("delivery report", "bounce", lambda m: m.report is not None),
    Rule("failed recipients", "bounce", lambda m: m.has("x-failed-recipients")),
    Rule("our own mail", "automatic", lambda m: m.has("x-pbmbot-kind")),
    Rule("out of office", "automatic", _is_out_of_office),
    Rule("mail system", "bounce", lambda m: m.is_daemon(m.sender or m.headers.get("from"))),
    Rule("failure notice", "bounce", lambda m: _FAILURE_SUBJECT.match(m.subject)),
    Rule("automatic reply", "automatic", lambda m: m.submitted == "auto-replied"),
    Rule("no sender", "bounce", _has_no_sender),
    Rule("auto-submitted", "automatic", lambda m: m.submitted != "no"),
    Rule("mailing list", "automatic", lambda m: m.has("list-id", "mailing-list", "x-ml-name")),
    Rule("bulk mail", "automatic", _is_bulk),
    Rule("no-reply sender", "automatic", lambda m: _NO_REPLY.search(m.sender.partition("@")[0])),
)


def screen(mail: Evidence) -> Rule | None:
    """The rule by which the mail is a machine's, if it is."""
    return next((rule for rule in RULES if rule.fits(mail)), None)


def is_marked_as_spam(headers: Headers) -> bool:
    """By a filter's header, or its tag on the subject. Exchange's levels from 5 up mean spam."""
    flags = (headers.get(name) for name in ("x-spam-flag", "x-spam-status", "x-spam"))
    return (
        any(flag.lower().startswith(("yes", "true")) for flag in flags)
        or headers.get("x-ms-exchange-organization-scl") in set("56789")
        or "SFV:SPM" in headers.get("x-forefront-antispam-report")
        or bool(SPAM_TAG.match(headers.text("subject")))
    )
