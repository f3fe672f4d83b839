"""Text as search terms."""

import re
import threading
from functools import lru_cache

import Stemmer

# Function words, then the words of greeting, assent and steering that fill a chat but name no subject.
_STOP_WORDS = frozenset(
    re.findall(
        r"\w+",
        """a about above after again all already also always am an and another any anything are around as at back be
        because been before being between both but by can cannot could did do does doing don done down each either else
        even ever every everything few for from get gets getting got had has have having he her here him his how however
        i if in instead into is isn it its itself just let lets ll m may maybe me might more most much must my no nor
        not nothing now of off on once one only onto or other our ours out over own per quite rather re really s same
        she should since so some something still such t than that the their them then there these they thing things
        this those though through to too under until up upon us ve very via was way we well were what when where
        whether which while who whom why will with within without would yet you your

        actually afternoon agree agreed ahead alright amazing appreciate awesome bit brilliant bye carry cheers continue
        cool correct day evening exactly excellent explain fine go going good goodbye great haha hello help helpful hey
        hi hmm hold idea keep know later like little lol look looks lot love make makes mean mind morning need nevermind
        never next nice night nope oh ok okay perfect please proceed right said say see seems sense sorry sounds stop
        sure tell thank thanks think today tomorrow try understand understood use used using wait want weekend welcome
        wonderful work worked works wow yeah yep yes""",
    )
)
_EVERYDAY_WORDS = """
    able answer ask bad begin best better big break bring change check choice clear come different done easy end enough
    example far fast feel few find finish first follow forget friend fun give happen happy hard hear home hope hour
    important last learn leave life likely live long lunch matter minute miss moment month move name new number old one
    option part people place plan point possible previous pretty problem put question quick read ready real reason
    remember repeat rest second ship short show simple slow small soon start step story summary summarize take talk
    team three time tonight turn two undo weather week word world worry write wrong year yesterday"""
_WORD = re.compile(r"[^\W_]+")
_CAMEL_PART = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*")
_STEMMER, _STEMMER_LOCK = Stemmer.Stemmer("english", 0), threading.Lock()


@lru_cache(maxsize=65536)
def _terms_of_word(word: str) -> tuple[str, ...]:
    parts = [part for part in _CAMEL_PART.findall(word) if len(part) > 1] if word.isascii() else []
    words = [word.casefold()]
    if len(parts) > 1:
        words += [part.casefold() for part in parts]
    # British and American spellings meet, and so do an acronym and its plural.
    words = [re.sub(r"(?<=\w{3})is(?=e[ds]?$|ing$|ations?$)", "iz", text) for text in words]
    if re.fullmatch(r"[A-Z]{2,}s", word):
        words = [words[0][:-1]]
    with _STEMMER_LOCK:
        return tuple(_STEMMER.stemWords([text for text in words if len(text) > 1 and text not in _STOP_WORDS]))


def terms(text: str) -> list[str]:
    """Stems, with each identifier both whole and in its parts."""
    return [term for word in _WORD.findall(text) if len(word) <= 60 for term in _terms_of_word(word)]


# These may name a subject, as in "time zone", but a passing mention of one does not make a chat a task.
EVERYDAY_TERMS = frozenset(terms(_EVERYDAY_WORDS))
