"""The words and phrases that the rules go by. The network learns its own."""

import re

from pbmbot.replies.vocabulary import EVERYDAY


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_KINDS = {
    "label": "word wd target number no nr num n # w t board game grid puzzle wort mot palabra "
    "woord parola ord numero número nummer",
    "offer": "try trying go going goes play playing use using have take put choose chosen choice "
    "pick guess guessing guesses submit enter entry like want say plump risk fancy give gets get",
    "change": "change replace swap switch substitute amend alter correct correction instead "
    "actually make meant mean rather update becomes oops wait prefer",
    "past": "was were had played did tried tempted nearly almost considered thought previous "
    "earlier ago yesterday wanted went got lost used knew said suggested told wasn't knocked",
    "later": "next tomorrow later follow future tonight weekend",
    "they": "he she his her they their who whoever someone somebody anyone everyone wife husband "
    "says reckons",
    "working": "maybe might candidates options possible possibles possibilities shortlist suspect "
    "bet feeling prediction predict model ruled workings working between either answers solution "
    "wonder wondering convinced sure certain if unless whether suppose example",
    "keep": "keep keeping stay stays stand stands unchanged leave remain remains same still fine",
    "allowed": "allowed allow valid invalid legal illegal lexicon dictionary accepted acceptable "
    "accept permitted count",
}
CUES = {word: kind for kind, words in _KINDS.items() for word in words.split()}
NOTED_BY = {"asks", "past", "later", "they", "working", "keep"}
"""The cues of a question, of another round or person, and of working."""
SECOND_THOUGHTS = _words(
    f"{_KINDS['change']} corrections exchange flip scrap should other wrong hmm hm ah oh "
    "reflection thoughts former latter"
) - {"wait"}
PLAIN = _words(
    f"{_KINDS['label']} {_KINDS['offer']} {_KINDS['change']} "
    "i i'll i'd i'm ill im id let's lets let it it's it'll its that my me the a one is be will "
    "would should shall can could you may am to for on as with at in into of down please pls has "
    "must think how about answer this time week round course now then so just from sorry been "
    "and also plus oh ok okay well right yes not than only last respectively here here's are ps "
    "new read was"
)
"""What a plain sentence is made of, besides targets' names and their guesses."""
CHAT = EVERYDAY | PLAIN | CUES.keys() | _words("merry haste wales spain italy leeds sadly delay")
"""Words that are talk far more often than they are guesses."""
YES, NO = _words("yes yep yeah yup aye"), _words("no nope nah")
AGREES = YES | _words(
    "right correct fine good perfect grand exactly absolutely indeed agreed definitely precisely "
    "confirm confirmed approved"
)
DISAGREES = NO | _words("wrong incorrect neither cancel withdraw scrap undo")
IN_PASSING = _words(
    "ok okay thanks thank you many cheers ta regards please pls sorry "
    "that that's thats it it's is they they're those are both all looks sounds to me x"
)
"""These may stand round an answer, and are none by themselves."""
LEAD_IN = _words(
    "here here's are is my mine orders guesses words entries for this the round week time turn go "
    "goes we they as follows next round's week's"
)
"""A heading of these words alone says nothing about the list under it."""
OTHER_GAME = re.compile(
    r"\b(?:diplomacy|dip|gunboat|railway rivals|rr|by popular (?:demand|opinion)|bp[do]|jotto"
    r"|kendo|sopwith|breaking away|scrabble|hangman|mastermind|quordle|evil wordle|crossword|quiz"
    r"|nimmt|bourse|acquire|chess|boggle|countdown|eat me|facts in five|word ladder|poll"
    r"|(?:real|proper|daily|nyt|today's) wordle)\b"
)
POINTS_BELOW = re.compile(
    r"\b(?:below|beneath|underneath|inline|in (?:red|bold|blue)|(?:the|your) form|bottom|filled"
    r"|bounced|astray|outbox|no receipt|(?:get|got|received?) these"
    r"|amended|edited|corrected|resend\w*|re-send\w*|sending (?:\w+ )?again|unten"
    r"|ci-dessous|abajo)\b",
    re.IGNORECASE,
)
PROVISIONAL = re.compile(
    r"\b(?:(?<!n't )(?<!not )(?<!no longer )(?:provisional\w*|preliminary|placeholders?)"
    r"|not (?:yet )?(?:my )?final"
    r"|(?:don't|do not|dont) (?:\w+ ){0,2}(?:process|adjudicate|run|close|finali[sz]e|lock"
    r"|(?:go|going|proceed|move on) (?:ahead )?(?:early|yet|before|until))"
    r"|(?:may|might) (?:well |yet |still |want to )*(?:revise|change|amend|tweak)"
    r"|(?:wait|hold \w+(?: \w+)?) (?:un)?till? the deadline)\b"
)
