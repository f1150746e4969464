"""The English that surrounds guesses. The lexicon has nearly every five-letter word of it."""

import re
from operator import eq


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


COURTESIES = _words(
    "sorry great thanx thank hello howdy cheer super grand noted okays right agree ditto adios "
    "aloha merci danke bravo kudos yikes whoop oopsy argh ahhhh hmmmm enjoy peace yours later "
    "ready sweet lovey brill magic gotit roger"
)
GREETINGS = _words("hello howdy hiya hallo aloha salut folks")
GRAMMATICAL = _words(
    "about above after again ahead along among apart aside being below could doing every going "
    "maybe might never often other ought quite shall since still their there these thing think "
    "those three until where which while whose would yours seven eight first third fifth sixth "
    "words round guess order sorry thank hello today seems thats didnt wasnt given under"
)
"""Words that hold a sentence together, or that anyone uses to talk about the game."""
REMARKS = COURTESIES | _words(
    "again maybe risky lucky tough final fixed nasty awful brave silly crazy weird close tight "
    "dicey dodgy tricky easy hard fine safer worse worst wrong stuck beast brute swine devil vowel "
    "green guess hunch valid legal happy alive still tired early bored scary funny hairy messy "
    "tense rough harsh cruel nutty agony chaos grief fatal toxic vague dense foggy murky bleak "
    "fiery giddy shaky ropey rocky dread gloom worry filth tripe "
    "pants hades"
)
"""What people say of a target or a guess, as in “1. crane (risky)”."""
EVERYDAY = (
    GRAMMATICAL
    | REMARKS
    | GREETINGS
    | _words(
        "allow alone awake aware badly began begin black blame blank board bonus break bring brain "
        "broke cause check child clear clock clues comes count dates doubt draft drink drive email "
        "empty entry error fault feels fewer field finds found fresh front fully games gives gonna "
        "group hands hated hates heard hence helps hoped hopes hours house ideas issue keeps kills "
        "knock known knows large learn least leave liked likes lines lists lives local looks loses "
        "loved loves lunch mails major makes march means meant minds model money month moved moves "
        "names needs nerve newer night notes offer older paper party phone picks piece place plans "
        "plays point press print quick quiet reads reply rules ruled saved score sends sense shame "
        "share sheet short shown shows sight sleep small sound speak spell spent stand start stays "
        "stick stuff style table taken takes tells terms tiles times total train tried tries truly "
        "trust truth turns twice typed typos upset using usual visit waste watch weeks whole works "
        "world worry worth write wrote years young wants wanna asked added april touch "
        "dunno"
    )
)
COUNTED = _words(
    "words hours weeks years times games turns tries goes days mins months points rounds things "
    "cheers stars lives clues tiles greens vowels letters others people errors typos lines items "
    "notes left more only down each pm am oclock"
) | _words("jan feb march april may june july aug sept oct nov dec")
"""After a bare number these count something, or make a date."""
GIVEN_NAMES = _words(
    "abbey alans alice amber angel annas barry basil bella benny berry betty billy bobby bonny "
    "brent britt brock brook bruce bunny candy carol cathy chuck cindy cliff clint colin craig "
    "daisy danny davey derek dicky dolly donna donny emmas erica faith fanny flora frank gemma "
    "gerry ginny glenn grace grant harry hazel henry holly homer honey jacky james janet jenny "
    "jerry jesse jimmy jones jonty julia karen kelly kerry kitty lance larry laura lewis libby "
    "lorna louis mandy marge maria marty mason maxim merle micky mitch molly monty nancy nelly "
    "nicky nigel olive ollie oscar paddy patsy patty pearl peggy penny perry peter polly poppy "
    "ralph randy robin roger ronny rowan sally sammy sandy scott shawn smith sonny tammy teddy "
    "terry tommy vicky viola wally wendy willy woody"
)
NUMBERS = {
    name: number
    for names in (
        "one two three four five six seven eight nine ten eleven twelve",
        "first second third fourth fifth sixth seventh eighth ninth tenth",
    )
    for number, name in enumerate(names.split(), start=1)
}

ORDINAL = re.compile(r"\d+(?:st|nd|rd|th)|first|second|third|[a-z]+th", re.IGNORECASE)
NUMBER_NAMES = "|".join(NUMBERS)
LETTER = r"[^\W\d_]"
TOKEN = re.compile(rf"{LETTER}+(?:['’]{LETTER}+)?")
_NONE = r"same|out|n/?a|n\.a|x{1,6}|none|nil|pass|skip(?:ped)?|tb[acd]|dead|gone"
PLACEHOLDER = re.compile(rf"[-–—_?.]+|\(?(?:{_NONE}|blank)\)?", re.IGNORECASE)
"""What holds a place in an unnumbered list."""
NO_GUESS = re.compile(
    r"\W*(?:(?:sorry|sadly|alas|already|still|i(?= give)|i['’]?m|i am|i was|i['’]?ve"
    r"|i have|i['’]?ll|will|just"
    r"|please|the|stays?|remains?|is|currently)\W+){0,3}"
    rf"(?:{_NONE}|nothing|unchanged"
    r"|done|closed|finished|eliminated|knocked out|wordled|solved|no (?:change|guess|idea|clue|word"
    r"|order|longer in)s?|as (?:before|is|it is|it was|sent|previous(?:ly)?|on file)|not (?:yet|in"
    r"|sure|playing)|thinking|give up|pondering|working on|undecided|pending|dunno|unsure|soon"
    r"|fine|okay|stet|stands|sent|(?:mon|fri|sun)day|(?:yes|yep|no|nope|ok|correct)\W*$"
    r"|to (?:follow|come)|coming|send"
    r"(?:ing)? (?:\w+ ){0,2}later|keep|leave(?= (?:it|as|this|that|my|what)\b))(?![\w'’]|-\w)",
    re.IGNORECASE,
)
"""What may stand in a guess's place to say that there is none."""


def stands_out(word: str, text: str, start: int) -> bool:
    """Whether the word at `start` is in capitals among small letters, or in quotes or stars."""
    before, after = text[start - 1 : start], text[start + len(word) : start + len(word) + 1]
    wrapped = bool(before and after) and before in "\"'“‘„«*_`" and after in "\"'”’“»*_`"
    near = text[max(0, start - 100) : start + 100]
    return wrapped or (word.isupper() and not near.isupper())


def resembles(word: str, other: str) -> bool:
    """Two guesses that fit the same marks tend to share most of their letters."""
    return 3 <= sum(map(eq, word.upper(), other.upper())) < len(word)
