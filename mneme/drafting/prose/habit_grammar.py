"""The shapes of sentence about how to work. Each must match its whole sentence."""

from mneme.drafting.prose.grammar import UNLESS_ASKED, shape
from mneme.drafting.prose.passages import TERM

_DEED = (
    r"(?:(?:git )?(?:commit|push|amend|rebase|force[- ]push)"
    r"(?: (?:your |the |any )?(?:changes|code|work|commits|anything))?"
    r"(?: to (?:the )?remote)?|(?:create|open|make|submit) (?:an? |new |git )*(?:commits?|prs?|pull requests?))"
)
# Never commit or push unless asked.
NOT_UNLESS_ASKED = shape(
    rf"(?:you )?(?:(?:must|should) )?(?:never|do not|don't|not) (?P<deeds>{_DEED}(?:(?:,? or |,? and |, |/){_DEED})*)"
    + UNLESS_ASKED.pattern
)

# Run X before committing.
_OCCASION = (
    r"(?:(?:you |every |each |any |an? )?(?:commit(?:ting|s)?|push(?:ing)?)"
    r"(?: (?:your |any |the )?(?:changes|code|work))?"
    r"|(?:you )?(?:open|opening|create|creating|submit|submitting|make|making) (?:an? |your |the |any )?"
    r"(?:prs?|pull requests?|commits?))"
)
_BEFORE = rf"(?P<before>(?:before|prior to) {_OCCASION}(?: (?:or|and) {_OCCASION})*)"
_ALL_OF = rf"(?P<terms>{TERM}(?:(?:,|,? and|,? then|,? and then) {TERM})*)"
_RUN = r"(?:(?:always|please|you must|you should|must|make sure to|be sure to|remember to) )*run"
RUN_FIRST = (
    shape(rf"{_RUN} {_ALL_OF}(?: locally)? {_BEFORE}"),
    shape(rf"{_BEFORE},? {_RUN}:? {_ALL_OF}(?: locally)?"),
    shape(rf"(?:(?:always )?(?:make sure|ensure)(?: that)? )?{_ALL_OF} (?:must pass|pass|passes) {_BEFORE}"),
)
LIST_TO_RUN_FIRST = shape(rf"(?:{_RUN} (?:these |the following )?)?{_BEFORE}(?:,? {_RUN}(?: these| the following)?)?:?")
ITEM_TO_RUN = shape(rf"(?P<run>{_RUN} )?{_ALL_OF}\.?")

# Always pass F to X.
_FLAG = rf"(?:the )?(?P<flag>{TERM})(?: flag| option)?"
_COMMANDS = rf"(?:all |every |any )?(?P<terms>{TERM}(?:(?:,|,? and|,? or) {TERM})*)(?: commands?)?"
ALWAYS_PASS = (
    shape(rf"always (?:pass|use|add|include) {_FLAG}"),
    shape(
        rf"always (?:pass|use|add|include) {_FLAG} (?:to|with|for|on|when running|when using|when calling) {_COMMANDS}"
    ),
    shape(rf"always (?:run|call|invoke|use) {_COMMANDS} with {_FLAG}"),
    shape(rf"when (?:running|using|calling) {_COMMANDS},? always (?:pass|use|add|include) {_FLAG}"),
)
STRESS = shape(r"^(?:important|critical|note|required|mandatory|rule)(?::| -) ")
PLAIN_REASON = shape(r"(?:[.!]|,? (?:because|since|so|to (?:ensure|catch|avoid|keep|verify|make sure|check)) .*)$")
