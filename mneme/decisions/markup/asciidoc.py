"""AsciiDoc as Markdown: titles, attributes, lists, tables and links. Listings and comments are left out."""

import re

from mneme.decisions.markup.blocks import FENCE, RULES_LANGUAGE, blank, table

_TITLE = re.compile(r"([=#]{1,6}) +(\S.*)")
_UNDERLINE_LEVELS = {"=": 1, "-": 2, "~": 3, "^": 4}
_VERBATIM_DELIMITER = re.compile(r"-{4,}|\.{4,}|/{4,}|\+{4,}|```.*")
_TABLE_DELIMITER = re.compile(r"\|={3,}")
_ONLY_LAYOUT = re.compile(r"={4,}|\*{4,}|_{4,}|--|\+|'''|<<<|//.*|\[.*\]|\w+::\S*\[.*\]|:!?[\w-]+!?:")
_ATTRIBUTE = re.compile(r":([\w-]+): +(.*)")
_BULLET = re.compile(r"(\*+|\.+) +(?=\S)")
_RULES_STYLE = re.compile(rf"(?i)\[(source)?,? *{RULES_LANGUAGE}\b.*\]|``` *{RULES_LANGUAGE}")


def as_markdown(lines: list[str]) -> list[str]:
    return _Converter([line.rstrip() for line in lines]).convert()


class _Converter:
    def __init__(self, lines: list[str]) -> None:
        self._lines = lines
        self._attributes: dict[str, str] = {}

    def convert(self) -> list[str]:
        converted: list[str] = []
        while (start := len(converted)) < len(self._lines):
            converted += self._underlined(start) or self._verbatim(start) or self._table(start) or [self._text(start)]
        return converted

    def _line(self, number: int) -> str:
        return self._lines[number] if 0 <= number < len(self._lines) else ""

    def _underlined(self, start: int) -> list[str] | None:
        """A title in the older form. Its underline must be as long as it is, or that would open a block."""
        text, under = self._lines[start], self._line(start + 1)
        is_underline = len(set(under)) == 1 and under[0] in _UNDERLINE_LEVELS and abs(len(under) - len(text)) <= 1
        if is_underline and text[:1].isalnum() and not self._line(start - 1):
            return [f"{'#' * _UNDERLINE_LEVELS[under[0]]} {text}", ""]
        return None

    def _delimited(self, start: int, closer: str) -> list[str]:
        """A block's lines, with both delimiters."""
        try:
            return self._lines[start : self._lines.index(closer, start + 1) + 1]
        except ValueError:
            return self._lines[start:]

    def _verbatim(self, start: int) -> list[str] | None:
        opener = self._lines[start]
        if not _VERBATIM_DELIMITER.fullmatch(opener):
            return None
        closer = "```" if opener.startswith("```") else opener
        block = self._delimited(start, closer)
        above = start - 2 if self._line(start - 1).startswith(".") else start - 1  # A title may come between.
        if not (_RULES_STYLE.fullmatch(opener) or _RULES_STYLE.fullmatch(self._line(above))):
            return blank(len(block))
        return [FENCE + RULES_LANGUAGE, *(FENCE if line == closer else line for line in block[1:])]

    def _table(self, start: int) -> list[str] | None:
        if not _TABLE_DELIMITER.fullmatch(self._lines[start]):
            return None
        block = self._delimited(start, self._lines[start])
        by_line = [re.split(r"(?:(?:^|\s)[ahs])?\|", self._inline(line))[1:] for line in block[1:-1]]
        cells = [cell.strip() for line in by_line for cell in line]
        first_row = next((line for line in by_line if line), [])
        width = _declared_columns(self._line(start - 1)) or max(len(first_row), 2)
        return table([cells[n : n + width] for n in range(0, len(cells), width)], len(block))

    def _text(self, start: int) -> str:
        line = self._lines[start]
        if _ONLY_LAYOUT.fullmatch(line):
            return ""
        if attribute := _ATTRIBUTE.fullmatch(line):
            self._attributes[attribute[1].lower()] = attribute[2]
            return f"**{attribute[1].replace('-', ' ')}:** {self._inline(attribute[2])}"
        if title := _TITLE.fullmatch(line):
            return f"{'#' * len(title[1])} {self._inline(title[2].rstrip('= '))}"
        if bullet := _BULLET.match(line):
            return "  " * (len(bullet[1]) - 1) + "- " + _links(re.sub(r"`\+(.+?)\+`", r"`\1`", line[bullet.end() :]))
        if re.match(r"\.[^\s.]", line):
            return f"**{line[1:]}**"  # A block's title.
        if line.startswith((" ", "\t")):
            return line  # It may be a field of the rule above.
        return self._inline(re.sub(r"^([^:]+)::( |$)", r"\1: ", line)).removesuffix(" +")

    def _inline(self, text: str) -> str:
        text = re.sub(r"\[\.?line-through\]([#*])(.+?)\1", r"~~\2~~", text)
        text = re.sub(r"\[\.?[\w.-]+\]([#*])(.+?)\1", r"\2", text)  # A role, such as a colour.
        return _links(re.sub(r"\{([\w-]+)\}", lambda use: self._attributes.get(use[1].lower(), use[0]), text))


def _declared_columns(attributes: str) -> int:
    declared = re.search(r"""cols=(?:["']([^"']*)|(\d+))""", attributes)
    if declared is None:
        return 0
    columns = declared[1] or declared[2] or ""
    repeated = re.fullmatch(r"(\d{1,3})(\*[^,;]*)?", columns)
    return int(repeated[1]) if repeated else len(re.split("[,;]", columns))


def _links(text: str) -> str:
    text = re.sub(r"\b(?:link|xref):([^\s\[]+)\[\]", r"[\1](\1)", text)
    text = re.sub(r"\b(?:link|xref):([^\s\[]+)\[([^\]]*)\]", r"[\2](\1)", text)
    text = re.sub(r"<<([^,<>\s]+), *([^<>]+)>>", r"[\2](\1)", text)
    return re.sub(r"<<([\w./#-]+)>>", r"[\1](\1)", text)
