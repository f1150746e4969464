"""What mail programs and gateways do to a mail on its way."""

import base64
import json
import struct
from pathlib import Path

import compressed_rtf
import pytest
import trustme
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.serialization import pkcs7

from pbmbot.mail.incoming import parse, text_unread
from tests.support.readings import HOST, mail, read

QUIRKS = Path(__file__).with_name("quirks")
EXPECTED = json.loads((QUIRKS / "expected.json").read_text(encoding="utf-8"))
ORDERS = ["1. crane", "2. moist"]
PLAIN = "1. crane\r\n2. moist\r\n"
HTML = "<p>1. crane</p><p>2. moist</p>"


def letter(raw):
    parsed = parse(raw, HOST)
    assert parsed.kind == "message", parsed.reason
    return parsed.letter


def multipart(kind, *parts):
    body = "".join(f"--b\n{part}\n" for part in parts) + "--b--\n"
    return mail(body, f"multipart/{kind}; boundary=b")


def encoded(kind, data):
    text = base64.encodebytes(data).decode()
    return f"Content-Type: {kind}\nContent-Transfer-Encoding: base64\n\n{text}"


def alone(part):
    return b"From: ann@example.org\n" + part.encode()


@pytest.mark.parametrize("name", EXPECTED)
def test_a_mail_reads_as_labelled(name):
    label, raw = EXPECTED[name], (QUIRKS / name).read_bytes()
    reading = read(raw, live=tuple(label["live"]))
    assert parse(raw, HOST).kind == label["kind"]
    assert {str(target): word for target, word in reading.orders.items()} == label["orders"]
    assert not reading.doubts


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("2. moist<https://links.example.com/?url=x&data=05%7C>", "2. moist"),
        ("1. crane<http://a.example/1>, 2. moist<http://a.example/2>", "1. crane, 2. moist"),
        ("My site is <https://example.org/>", "My site is <https://example.org/>"),
        ("2. moistJ", "2. moist🙂"),
        ("2. MoistL", "2. Moist🙁"),
        ("2. MOIST\uf04a", "2. MOIST🙂"),
        ("2. MOISTJ", "2. MOIST🙂"),
        ("Word 2: moist J", "Word 2: moist 🙂"),
        ("1. crawL 2. CRAWL from PANKAJ", "1. crawL 2. CRAWL from PANKAJ"),
        ("Sarah J", "Sarah J"),
    ],
)
def test_plain_text_loses_what_outlook_glues_to_a_word(typed, shown):
    assert letter(mail(typed)).fresh == [shown]


@pytest.mark.parametrize(
    ("html", "plain", "shown"),
    [
        ("MOIST<span style='font-family:Wingdings'>J</span>", "MOISTJ", "MOIST🙂"),
        ("MOIST<font face='Wingdings'><b>L</b></font>", "MOISTL", "MOIST🙁"),
        ("<style>.w{font-family:Wingdings}</style>MOIST<i class=w>J</i>", "MOISTJ", "MOIST🙂"),
        ("2 <span style='font:11pt \"Wingdings\"'>à</span> moist", "2 à moist", "2 → moist"),
        ("<span style='font-family:Wingdings'>2. CLUCK</span>", "2. CLUCK", "2. CLUCK"),
        ("CRAW<span style='font-family:Arial,Wingdings'>L</span>", "CRAWL", "CRAWL"),
    ],
)
def test_wingdings_are_signs_and_the_plain_part_does_not_dispute_it(html, plain, shown):
    read = letter(multipart("alternative", f"\n{plain}", f"Content-Type: text/html\n\n{html}"))
    assert (read.fresh, read.plain_only) == ([shown], ())


@pytest.mark.parametrize(
    ("text", "encoding", "label"),
    [
        *(
            ("1.\xa0crane, Zoë’s", "utf-8", label)
            for label in ("iso-8859-2", "us-ascii", "koi8-r", "gb2312", "utf-16", "nonsense")
        ),
        *(
            ("1.\xa0crane, Zoë’s", "cp1252", label)
            for label in ("utf-8", "us-ascii", "iso-8859-1", "unknown-8bit", '""')
        ),
        ("1. crane, Zoë’s", "utf-16", "iso-8859-1"),
        ("1.\xa0crane, Zoë’s", "utf-7", "UTF-7"),
        ("Dzień dobry", "iso8859-2", "latin2"),
        ("Привет", "koi8-r", "KOI8-R"),
        ("こんにちは", "iso2022_jp", "iso-2022-jp"),
        ("こんにちは髙", "cp932", "shift_jis"),
        ("안녕", "cp949", "ks_c_5601-1987"),
    ],
)
def test_a_charset_label_is_followed_unless_the_bytes_show_it_wrong(text, encoding, label):
    raw = mail(text.encode(encoding), f"text/plain; charset={label}")
    assert letter(raw).fresh == [text.replace("\xa0", " ")]


@pytest.mark.parametrize(
    ("header", "subject"),
    [
        ("=?utf-8?Q?Zo=C3?=\n =?utf-8?Q?=AB?=", "Zoë"),
        ("=?UTF-8?B?Wm/D?= =?utf-8?B?qw==?=", "Zoë"),
        ("Re: =?iso-8859-1?Q?Don=92t?= Wordle", "Re: Don’t Wordle"),
        ("Zoë \\u0041 =?utf-8*en?Q?and_Al?= ☺", "Zoë \\u0041 and Al ☺"),
        ("=?nonsense?Q?Holly?=", "Holly"),
        ("=?utf-8?B?A?= Holly", "= ?utf-8?B?A?= Holly"),
    ],
)
def test_encoded_words_in_a_header_are_undone(header, subject):
    assert parse(mail("", Subject=header)).subject == subject


@pytest.mark.parametrize(
    "raw",
    [
        mail(PLAIN, 'text/plain; name="message.txt"'),
        mail(HTML, "text/html", Content_Disposition="attachment; filename=body.htm"),
        multipart(
            "alternative",
            f"Content-Type: text/plain; name=a.txt\n\n{PLAIN}",
            f"Content-Type: text/html; name=a.html\n\n{HTML}",
        ),
        multipart(
            "related", f"Content-Type: text/html; name=a\n\n{HTML}", "Content-Type: image/png\n\nx"
        ),
        multipart("mixed", f"Content-Disposition: inline; filename=msg.asc\n\n{PLAIN}"),
    ],
    ids=range(5),
)
def test_a_body_with_a_file_name_is_the_body(raw):
    assert (letter(raw).fresh, letter(raw).attachments) == (ORDERS, ())


def test_a_body_with_a_file_name_is_the_body_above_a_gateways_footer():
    body = "Content-Disposition: inline; filename=msg.asc\n\n1. crane"
    read = letter(multipart("mixed", body, "\nScanned by Acme"))
    assert (read.fresh, read.attachments) == (["1. crane", "Scanned by Acme"], ())


def test_a_text_file_placed_above_the_text_is_still_a_file():
    file = "Content-Disposition: inline; filename=words.txt\n\ncrane"
    read = letter(multipart("mixed", file, "\nSET lexicon=words.txt"))
    assert (read.fresh, read.attachments[0].text) == (["SET lexicon=words.txt"], "crane")


@pytest.fixture(scope="module")
def sign():
    issued = trustme.CA().issue_cert("ann@example.org")
    key = serialization.load_pem_private_key(issued.private_key_pem.bytes(), None)
    certificate = x509.load_pem_x509_certificate(issued.cert_chain_pems[0].bytes())

    def sign(part):
        builder = pkcs7.PKCS7SignatureBuilder().set_data(part.encode())
        return builder.add_signer(certificate, key, hashes.SHA256()).sign(
            serialization.Encoding.DER, []
        )

    return sign


@pytest.mark.parametrize(
    "kind",
    [
        "application/pkcs7-mime; smime-type=signed-data",
        "application/x-pkcs7-mime",
        "application/octet-stream; name=SMIME.p7m",
    ],
)
def test_signed_smime_is_opened(sign, kind):
    part = encoded(kind, sign(f"Content-Type: text/html; name=a.htm\n\n{HTML}"))
    for raw in (alone(part), multipart("mixed", part), alone(encoded(kind, sign(part)))):
        assert (letter(raw).fresh, letter(raw).attachments) == (ORDERS, ())
        assert "crane" in "".join(text_unread(raw))


def test_smime_that_cannot_be_opened_is_an_attachment(sign):
    whole = sign(f"\n{PLAIN}")
    encrypted = whole.replace(b"\x01\x07\x02", b"\x01\x07\x03", 1)
    for data in (whole[:200], encrypted, b""):
        read = letter(alone(encoded("application/pkcs7-mime; name=smime.p7m", data)))
        assert (read.fresh, [each.name for each in read.attachments]) == ([], ["smime.p7m"])


def test_the_limits_hold_inside_a_signature(sign):
    part = encoded("application/pkcs7-mime", sign("Content-Type: message/rfc822\n\n" * 20))
    assert "20 levels" in parse(alone(part)).reason


def attribute(name, data, level=1):
    checksum = struct.pack("<H", sum(data) % 65536)
    return struct.pack("<BHHI", level, name, 6, len(data)) + data + checksum


def mapi(tag, data):
    head = struct.pack("<IHHII", 1, 0x102, tag, 1, len(data))
    return attribute(0x9003, head + data + b"\0" * (-len(data) % 4))


def packed_file(name, data):
    fields = ((0x9002, bytes(14)), (0x8010, name.encode() + b"\0"), (0x800F, data))
    return b"".join(attribute(key, value, level=2) for key, value in fields)


def winmail(*attributes, kind="application/ms-tnef; name=winmail.dat"):
    page = attribute(0x9007, struct.pack("<II", 1252, 0))
    return encoded(kind, b"\x78\x9f\x3e\x22\1\0" + page + b"".join(attributes))


RTF = mapi(0x1009, compressed_rtf.compress(rb"{\rtf1\ansi 1.\'a0crane\par 2. {\b moist}\par}"))


@pytest.mark.parametrize(
    "raw",
    [
        alone(winmail(mapi(0x1013, HTML.encode()))),
        alone(winmail(attribute(0x800C, PLAIN.encode() + b"\0"))),
        alone(winmail(RTF, kind="application/octet-stream; name=WINMAIL.DAT")),
        multipart("mixed", "\n", winmail(RTF, packed_file("image001.png", b"\x89PNG"))),
        multipart("mixed", f"\n{PLAIN}", winmail(RTF)),
        multipart("mixed", f"\n{PLAIN}", winmail()),
    ],
    ids=["html", "plain", "rtf", "a logo", "a copy outside", "empty"],
)
def test_the_text_of_a_winmail_dat_is_read_once(raw):
    assert (letter(raw).fresh, letter(raw).attachments) == (ORDERS, ())


def test_a_gateways_banner_does_not_hide_the_text_in_a_winmail_dat():
    raw = multipart("mixed", "\nScanned for viruses.", winmail(RTF))
    assert letter(raw).fresh == [*ORDERS, "Scanned for viruses."]


def test_the_files_in_a_winmail_dat_are_attachments():
    files = winmail(packed_file("my orders.txt", b"1. crane"), packed_file("a.pdf", b"%PDF"))
    found = letter(multipart("mixed", "\nAttached.", files)).attachments
    assert [(f.name, f.text) for f in found] == [("my orders.txt", "1. crane"), ("a.pdf", None)]


def test_a_winmail_dat_with_an_endless_count_is_given_up():
    endless = winmail(attribute(0x9003, b"\xff\xff\xff\xff"))
    assert [each.name for each in letter(alone(endless)).attachments] == ["winmail.dat"]


@pytest.mark.parametrize(
    "tag",
    [
        *("[External] ", "[EXT]", "EXTERNAL: ", "*EXTERNAL* ", "[EXTERNAL] - ", "{Spam?} "),
        *("(External) ", "External Email: ", "[Acme] [Extern] ", "***SPAM*** ", "⚠ EXT: "),
    ],
)
def test_a_gateways_tag_hides_no_machine_and_makes_none(tag):
    kinds = {
        "Automatic reply: Holly": "automatic",
        "Undeliverable: Holly": "bounce",
        "Re: Automatic reply: Holly": "message",
        "Holly": "message",
    }
    assert {s: parse(mail("1. crane", Subject=tag + s)).kind for s in kinds} == kinds


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("[heart]\tAnn Lee reacted to your message:", "automatic"),
        ("[https://example.org/like.png] Lee, Ann reacted to your message:", "automatic"),
        ("👍 Ann Lee hat auf Ihre Nachricht reagiert:", "automatic"),
        ("[laugh] Ann Lee reagerade på ditt meddelande:", "automatic"),
        ("CAUTION: external mail.\n\n[like] ann42 reacted to your message:", "automatic"),
        ("[like] Ann Lee reacted to your message:\n1. crane", "message"),
        ("Word 1 is crane. Guess how Bob reacted to your message", "message"),
        ("crane, moist\n\nPS See how Bob reacted to your message: hopping mad.", "message"),
        ("I laughed at how Bob reacted to your message", "message"),
    ],
)
def test_outlooks_reaction_is_automatic_if_it_is_all_that_was_said(text, kind):
    quote = f"\n\nFrom: {HOST}\nSent: 15 January 2027 19:00\nTo: Ann\nSubject: Holly\n\nRound 1"
    assert parse(mail(text + quote), HOST).kind == kind


@pytest.mark.parametrize(
    "attribution",
    [
        f"Don't Wordle <{HOST}> writes:",
        "Don't Wordle wrote on 08/01/2027 19:05:",
        f"fre 8 jan. 2027 kl. 19:05 skrev Don't Wordle <{HOST}>:",
        f"пт, 8 янв. 2027 г. в 19:05, Don't Wordle <{HOST}>:",
        f"8 March 2027 19:05, Don't Wordle <{HOST}> wrote:",
        f"8. Januar 2027 19:05, Don't Wordle <{HOST}> schrieb:",
        f"8 April at 19:05, Don't Wordle <{HOST}> wrote:",
    ],
)
@pytest.mark.parametrize("typed", ["", "2 bunch", "2. BUNCH, 3. PESTO"])
def test_numbered_guesses_are_parted_from_any_attribution(attribution, typed):
    letter = parse(mail(f"1 patio\n{typed}{attribution}\n> Round 1"), HOST).letter
    assert list(letter.fresh) == ["1 patio", *filter(None, [typed])]


@pytest.mark.parametrize("stray", [b"scanned by Acme", b">From ann Sat Jan 9", b"a b: c\n d\ne"])
@pytest.mark.parametrize("at", range(4))
def test_a_stray_line_among_the_headers_is_passed_over(stray, at):
    lines = mail(HTML, "text/html", Subject="Holly").split(b"\n")
    parsed = parse(b"\n".join([*lines[:at], stray, *lines[at:]]), HOST)
    assert (parsed.kind, parsed.sender, parsed.subject) == ("message", "ann@example.org", "Holly")
    assert parsed.letter.fresh == ORDERS


def test_a_body_with_no_blank_line_above_it_is_no_stray_line():
    head = b"From: ann@example.org\n1. crane\n"
    assert letter(head + b"PS: hello\n").fresh == ["1. crane", "PS: hello"]
    assert letter(head + f"From: {HOST}\nSubject: Holly\n\nText".encode()).fresh[0] == "1. crane"


def test_no_server_vouches_from_below_a_stray_line():
    results = b"Authentication-Results: mx.example.com; dmarc=pass header.from=example.org\n"
    assert parse(results + b"stray\n" + mail("")).vouched_by("mx.example.com")
    assert not parse(b"To: a@b.c\nstray\n" + results + mail("")).vouched_by("mx.example.com")


RULE = {"Auto_Submitted": "auto-generated", "X_MS_Exchange_Inbox_Rules_Loop": "ann@example.org"}
POSTMASTER = {"From": "Ann <Postmaster@example.org>", "Return_Path": "<postmaster@example.org>"}


@pytest.mark.parametrize(
    ("headers", "may_be"),
    [
        (RULE, True),
        (POSTMASTER, True),
        ({"Auto_Submitted": "auto-generated"}, False),
        (RULE | {"Auto_Submitted": "auto-replied"}, False),
        (RULE | {"Subject": "[EXT] Automatic reply: Holly"}, False),
        (POSTMASTER | {"Return_Path": "<>"}, False),
        (POSTMASTER | {"Subject": "Undeliverable: Holly"}, False),
        ({"From": "mailer-daemon@example.org"}, False),
    ],
    ids=str,
)
def test_two_signs_of_a_machine_can_be_a_players(headers, may_be):
    parsed = parse(mail(PLAIN, **headers), HOST)
    assert (parsed.kind != "message", parsed.may_be_a_players) == (True, may_be)
