"""The shapes of sentence that give a rule, and the phrases that may stand round them. Case does not matter."""

import re

from mneme.drafting.prose.passages import TERM
from mneme.languages.table import glob_of

LANGUAGE_FILES = {
    **{name: glob_of(name) for name in ("python", "javascript", "go", "rust", "java")},
    "css": glob_of("css", "sass"),
    "typescript": glob_of("typescript", "tsx"),
}


def shape(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


_NOUN = (
    r"(?: (?:shell )?(?:commands?|scripts?|librar(?:y|ies)|packages?|modules?|crates?|functions?|methods?|calls?|apis?"
    r"|class(?:es)?|types?|keyword|macros?|annotations?|decorators?|statements?|flags?|files?|folders?|director(?:y|ies)"
    r"|imports?|comments?|hooks?|helpers?|binary|cli|tool|casts?|casting|elements?|tags?|attributes?|components?"
    r"|directives?|syntax|dependency)\b)?"
)
_ARTICLES = (
    r"(?:(?:the|an?|any|raw|bare|plain|direct|native|old|legacy|deprecated|global|built-in|standard|obsolete|debug"
    r"|system(?:-wide)?|stdlib|typescript|(?:auto-?)?generated|\w+'s) )*"
)
_TERMS = rf"{_ARTICLES}(?P<terms>{TERM}(?:(?: ?[,/] ?| )(?:(?:or|and|nor) )?{_ARTICLES}{TERM})*)(?P<noun>{_NOUN})"
_VERB = (
    r"(?P<verb>us(?:e|ing)|run(?:ning)?|execute|invoke|call(?:ing)?|import(?:ing)?(?: from)?|depend on|install|add"
    r"|introduce|reach for|write|create|leave|read|access|(?:hand[- ])?edit(?:ing)?|modify(?:ing)?|change|touch"
    r"|update|commit|make (?:any |manual )?changes (?:to|in))"
    r"(?: (?:or|and) \w+)?"
)
_DONE = (
    r"(?:must|should|shall|may)(?: not| never|n't) be (?:\w+ly )?"
    r"(?P<done>used|run|invoked|executed|called|imported|installed|introduced|added|(?:hand-)?edited|modified)"
)
_NEVER = (
    r"(?P<never>(?:(?:must|should|shall|will) )?never|do not|don't|(?:must|should|shall|may|will) not|mustn't"
    r"|shouldn't|(?:will )?no longer|(?:have )?decided not to|avoid)(?: ever| directly| manually)?"
)
_FILES = r"(?P<which>(?:[\w-]+ ){0,3}(?:files?|pages|code|anything|contents|migrations) (?:in|under|inside|of) )?"
_FORBIDDEN = r"(?:strictly )?(?:forbidden|banned|prohibited|disallowed|(?:not|never) (?:allowed|permitted)|off.limits)"
_THAT_THING = r"(?: (?:it|them|this|these|those|there)(?: (?:files?|scripts?|commands?|folders?|directory))?)?"

# Never use X. Do not edit the generated files under X.
IMPERATIVE = shape(rf"\b{_NEVER} (?:{_VERB} )?{_FILES}{_TERMS}")
# Never open connections with X.
BY_MEANS = shape(rf"\b{_NEVER} (?:[\w-]+ ){{1,4}}(?:with|via|using) {_TERMS}")
# Never edit generated files (X, Y). Do not start the server (X).
IN_BRACKETS = shape(rf"\b{_NEVER} (?P<verb>edit|modify|run|start|amend) (?:[\w-]+ ){{1,3}}\({_TERMS}\)")
# X is deprecated; use Y.
DEPRECATED = shape(rf"^{_TERMS} (?:is|are) deprecated(?=(?:[;,:]| -) use {TERM})")
# X is forbidden. Reading X outside Y is banned. X must not be used.
PASSIVE = shape(
    rf"(?:^|(?<=[:;-] ))(?:direct )?(?:(?:the )?use of |using |reading "
    rf"|(?P<verb>running|calling|calls to|importing|imports (?:of|from)|editing) )?"
    rf"{_TERMS}(?P<where> (?:outside|in) [^,;]+?)?(?: directly)? (?:(?:is|are) {_FORBIDDEN}|{_DONE})"
)
# No X. Banned: X.
CURT = shape(rf"(?:^|(?<=[:,;-] ))(?:no|{_FORBIDDEN}:) {_TERMS}")
# Use Y instead of X. Use Y, not X.
CONTRAST = shape(
    r"(?:\binstead of|\brather than|\bin place of|(?P<over>\bover|(?<=\d )to)|(?:[,(-] ?|\band |(?<=\d ))(?:not|never))"
    rf" (?:using |running |calling |with |via |from )?{_TERMS}"
)
# Instead of X, use Y.
CONTRAST_FIRST = shape(rf"^instead of {_TERMS},? (?:(?:always |we )?use|the {TERM}.* be used).*")
# Do not edit it. Never run these. It must not be edited.
REFERRING_BACK = shape(rf"\b(?:{_NEVER} {_VERB}{_THAT_THING}|(?:it |they )?{_DONE})")
# Forbidden libraries:
LIST_OF_BANS = shape(rf"(?:the following \w+ are )?{_FORBIDDEN}(?P<noun>{_NOUN}):?")
# A heading or a label that turns each item below it into a ban.
LIST_OF_DONTS = shape(
    r"(?:(?:what|things) (?:not to|to never|to avoid)|(?:you )?must (?:not|never)|never|do not|don'?ts?"
    r"|anti-?patterns|(?:common )?mistakes)(?: do| to avoid)?(?: this| these)?:?"
)
OPENS_WITH_A_VERB = shape(rf"{_VERB} ")
# Only X may import Y. Y may only be imported in X.
ONLY_THERE = (
    shape(rf"^only (?:code in |the )?(?P<place>{TERM}){_NOUN} (?:may|can) (?P<verb>import|call|use) {_TERMS}"),
    shape(rf"^{_TERMS} (?:may|must) only be (?P<done>imported|called|used) (?:in|from) (?P<place>{TERM})"),
)

_ASKED = r"(?:asked|requested|told|instructed|directed|approved)"
_WHO = r"(?:the user|the human|a human|a maintainer|the developer|i)"
_CLEARLY = r"(?:(?:explicitly|specifically|expressly|directly|first) )?"
UNLESS_ASKED = shape(
    rf",? (?P<asked>unless (?:(?:you are|you're|you have been|it is|it's) )?{_CLEARLY}{_ASKED}"
    rf"(?: to(?: do so)?)?(?: by {_WHO})?(?: explicitly)?"
    rf"|unless {_WHO} (?:has |have )?{_CLEARLY}(?:asks?|asked|requests?|requested|says? so|tells? you|approves?)"
    r"(?: (?:you|for|it|to|one|them|this|that|do so))*"
    rf"|without (?:being {_CLEARLY}{_ASKED}|asking(?: {_WHO})?(?: first)?"
    r"|(?:the )?(?:explicit |user(?:'s)? |prior )*(?:permission|approval|confirmation|request)))(?=$|[.;,!]| -)"
)

SUBJECT = shape(rf"^(?:(?:the|all|other|(?:auto-)?generated|files|code|lives?|is|are|in|under) )*{_TERMS}")
ITEM = shape(rf"{_TERMS}(?= ?($|[:.(]|- ))")
IMPORTER = shape(rf"(?:^|[:,-] )(?:code in |files in |the )?({TERM}){_NOUN} $")
ANYONE = shape(r"(?:(?:and|but|so|please|also|you|we|agents?|contributors|developers|(?:(?:new|all) )?code) ?)*")
RECOMMENDS = shape(rf"\b(use[sd]?|using|prefer|run|call|import|always)\b|\b(with|via) {TERM}")
FOR_ONE_CASE = shape(r"(in|inside|for|on|within) (?!(this|our) (project|repo|repository|codebase)\b)")
# Words before a contrast that make it a remark, or advice for one case: a label of several words is such a case.
WEAKENS_A_CONTRAST = shape(
    r"\b(not|never|don't|can|may|could|would|might|example|e\.g|considered)\b|^(\S+ ){2,}[^\s:]*:"
    rf"|\b(in|under) {TERM} (must|should|are|is)\b"
)
# "CI runs X, not Y" says what happens, and not what to do.
DESCRIBES = shape(r"(?<!project)(?<!repo)(?<!repository)(?<!codebase) (uses|runs|calls)\b")

_PERMITS = r"(is|are) (still )?(fine|ok|okay|acceptable|allowed|permitted|exempt|(the|an) (only )?exceptions?)"
EXCEPTION = shape(
    rf"\b(unless|except|exceptions?|other than|apart from|only (for|if|when)|otherwise|ask first|{_PERMITS}"
    r"|only (\S+ ){1,3}(may|can))\b"
)
TAKES_IT_BACK = shape(rf"^(the )?(only |one |sole )?(exceptions?|except|unless|however)\b|\b{_PERMITS}\b")
CONDITION = shape(
    r"\b(if|when|whenever|until|while|without|before|after|during|where|sometimes|usually|generally|typically"
    r"|yet|currently|for now|may be|can be|once|as long as|provided|in (?:that|this|such a|which) case|in case)\b"
)
SETS_A_CASE = shape(r"(?:if|when|whenever|while|during|once|after|in case|suppose|for (?:example|instance))\b")
GIVES_AN_EXAMPLE = shape(r"\b(?:e\.g|for example|for instance|such as|examples?|like)\b")
ABOUT_VERSIONS = shape(r"\b(?:pin\w*|versions?|tags?|branch\w*|channels?)\b")
REASON = shape(
    r"(?:[;:!]|\.$| - |,? (?:because|since|as (?:it|they|this|that)|which|so that)\b"
    r"|,? (?:and |but )?(?:always |just |instead )?(?:use|prefer|run|rely|call|import|rebuild|regenerate|edit)\b"
    r"|, (?:always|it|they|we)\b).*"
)
ADDS_NOTHING = shape(
    r"\b(?:directly|by hand|manually|yourself|anywhere|everywhere|ever|at all|again|here|anymore|as part of .*"
    r"|under any circumstances|for any(?:thing| reason)|in (?:any|every) \w+(?: file)?"
    r"|for (?:logging|debugging|output|(?:package|dependency) management)|to install \w+"
    r"|(?:in|for|throughout|across) (?:this|the|our) (?:project|repo|repository|codebase|code|app|service)"
    r"|in (?:new |committed )?code|in your (?:responses|answers))\b"
)
ONE_MORE_THING = shape(r"etc|(or|and) (any )?(other |similar )?(?!in |on |to )[\w-]+( [\w-]+)?")
PURPOSE = shape(r"(?:for|to|as)(?: [\w/-]+){1,8}")
EVERY_PURPOSE = shape(r"for (all|any|every)\b")
PLACE = shape(
    r"\b(?P<side>in|inside|under|within|from|outside(?: of)?|except (?:in|for|under)) (?:the |any )?"
    r"(?:(?P<tests>(?:unit )?tests|test (?:code|files))"
    r"|(?P<shipped>(?:production|shipped|application|app|library|source|non-test) code|production)"
    rf"|(?P<language>{'|'.join(LANGUAGE_FILES)})\b(?: code| files)?"
    rf"|(?P<paths>{TERM}(?:(?:,| or| and)+ {TERM})*){_NOUN})"
)
