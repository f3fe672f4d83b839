"""How surely an old hit and a new one are the same piece of code."""

from mneme.check.debt.sites import Site, Words, tokens_of, words_of

ALIKE = 0.7
AKIN = 0.5

_MUCH_ALIKE = 0.8
_LONG_STATEMENT_TOKENS = 16
_TELLING_WORDS = 3  # Fewer words in common than this can be chance.
_TELLING_TOKENS = 10
_STRETCH_LINES = 3


def ratio(first: Words, second: Words) -> float:
    from rapidfuzz.distance import Indel

    return Indel.normalized_similarity(first, second)


def of_statements(old: Site, new: Site) -> float:
    return max(ratio(old.words, new.words), ratio(old.tokens, new.tokens))


def share_their_words(old: Words, new: Words) -> bool:
    return len(set(old) & set(new)) >= _TELLING_WORDS and ratio(old, new) >= ALIKE


def of_surroundings(old: Site, new: Site) -> float:
    """How alike the lines are that went with the old hit and came with the new, on the side where they are more so."""
    return max(_of_side(old.above, new.above, backwards=True), _of_side(old.below, new.below, backwards=False))


def _of_side(old_lines: list[bytes], new_lines: list[bytes], backwards: bool) -> float:
    if not old_lines or not new_lines:
        return 0.0
    old, new = _tokens_outwards(old_lines, backwards), _tokens_outwards(new_lines, backwards)
    length = min(len(old), len(new))
    likeness = ratio(old[:length], new[:length]) if length >= _TELLING_TOKENS else 0.0
    nearest = words_of(old_lines[0])
    has_one_neighbour = len(nearest) > 1 and nearest == words_of(new_lines[0])
    is_renamed = length >= _TELLING_TOKENS and likeness >= AKIN and _shape(old[:length]) == _shape(new[:length])
    return max(likeness, ALIKE) if has_one_neighbour or is_renamed else likeness


def _shape(tokens: Words) -> list[bytes | int]:
    """The tokens with each word replaced by where it first occurs, which renaming does not change."""
    return [tokens.index(token) if words_of(token) else token for token in tokens]


def _tokens_outwards(lines: list[bytes], backwards: bool) -> Words:
    step = -1 if backwards else 1
    return tuple(token for line in lines for token in tokens_of(line)[::step])


def is_extraction(old: Site, new: Site) -> bool:
    """Whether the new hit is in a new function that the old one's place now calls, or the reverse."""
    return _calls_instead(old, new) or _calls_instead(new, old)


def _calls_instead(caller: Site, callee: Site) -> bool:
    if not callee.definition or callee.definition_in_counterpart is not None:
        return False
    text = caller.definition_in_counterpart or b""
    name = callee.definition.encode()
    # The top level holds the function's own definition too, if they are in one file.
    shares_a_file = caller.counterpart is callee.source
    own_mentions = 1 if shares_a_file and not caller.definition else 0
    return name in text and words_of(text).count(name) > own_mentions


class Moves:
    """Scores for code that went from one file to another. `rule_words` tell nothing, as every hit has them."""

    def __init__(self, rule_words: Words) -> None:
        self._rule_words = set(rule_words)

    def own_words(self, site: Site) -> Words:
        return tuple(word for word in site.words if word not in self._rule_words)

    def _are_alike(self, old: Site, new: Site) -> bool:
        old_words, new_words = self.own_words(old), self.own_words(new)
        if old.words == new.words or old.line == new.line:
            return bool(old_words)
        is_long = min(len(old.tokens), len(new.tokens)) >= _LONG_STATEMENT_TOKENS
        is_renamed = is_long and ratio(old.tokens, new.tokens) >= _MUCH_ALIKE
        return is_renamed or share_their_words(old_words, new_words)

    def moved(self, old: Site, new: Site) -> float:
        """The statement itself shows a move, or the code round it does."""
        if old.plain_key != new.plain_key or not old.is_code or not new.is_code:
            return 0.0
        statement, surroundings = of_statements(old, new), of_surroundings(old, new)
        is_moved = (
            self._are_alike(old, new)
            or surroundings >= ALIKE
            or (statement >= AKIN and (_definition_moved(old, new) or is_extraction(old, new)))
        )
        return statement + surroundings if is_moved else 0.0

    def copied(self, old: Site, new: Site) -> float:
        """A stretch is more than one line, so the statement must be alike and have its surroundings, or be long."""
        if old.plain_key != new.plain_key or not old.is_code or not new.is_code:
            return 0.0
        statement, surroundings = of_statements(old, new), of_surroundings(old, new)
        # A copy may gain or lose a qualifier, such as `self`, but has no word in another's place.
        shorter, longer = sorted((set(old.words), set(new.words)), key=len)
        is_the_same = shorter <= longer and statement >= ALIKE
        is_long = old.words == new.words and len(new.statement_lines) >= _STRETCH_LINES
        return statement + surroundings if is_the_same and (surroundings >= ALIKE or is_long) else 0.0


def _definition_moved(old: Site, new: Site) -> bool:
    """Whether both are in a function of one name, which left the one file and is new in the other."""
    if not old.definition or old.definition != new.definition:
        return False
    return old.definition_in_counterpart is None and new.definition_in_counterpart is None
