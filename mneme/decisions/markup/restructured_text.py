"""reStructuredText as Markdown: titles, fields, lists, tables and links. Code and comments are left out."""

import re
import textwrap

from mneme.decisions.markup.blocks import FENCE, RULES_LANGUAGE, blank, table

_ADORNMENT = re.compile(r"""([-=~^"'`#*+:._])\1{2,}\s*""")
_DIRECTIVE = re.compile(r"\s*\.\. +([\w:-]+):: *(.*)")
_EXPLICIT_MARKUP = re.compile(r"\s*\.\.(\s|$)")
_FIELD = re.compile(r"\s*:([^:`]+):(\s+|$)")
_BULLET = re.compile(r"\s*([-*+]|\d+[.)]|#\.)\s")
_GRID_BORDER = re.compile(r"\s*\+[-=+]+\+\s*")
_SIMPLE_BORDER = re.compile(r"\s*=+( +=+)+\s*")
_ADMONITIONS = ("note", "warning", "important", "attention", "caution", "admonition", "topic", "meta")
_CODE = ("code", "code-block", "sourcecode")


def as_markdown(lines: list[str]) -> list[str]:
    return _Converter([line.expandtabs() for line in lines]).convert()


class _Converter:
    def __init__(self, lines: list[str]) -> None:
        self._lines = lines
        self._styles: list[tuple[str, bool]] = []  # The order in which title styles appear gives their levels.

    def convert(self) -> list[str]:
        converted: list[str] = []
        while (start := len(converted)) < len(self._lines):
            converted += self._title(start) or self._table(start) or self._explicit(start) or self._text(start)
        return converted

    def _line(self, number: int) -> str:
        return self._lines[number] if 0 <= number < len(self._lines) else ""

    def _title(self, start: int) -> list[str] | None:
        first, second, third = (self._line(start + offset) for offset in range(3))
        if _ADORNMENT.fullmatch(first):
            if second.strip() and _ADORNMENT.fullmatch(third):
                return ["", self._heading(second, (first[0], True)), ""]
            return [""]  # A transition.
        if first[:1].strip() and _ADORNMENT.fullmatch(second):
            return [self._heading(first, (second[0], False)), ""]
        return None

    def _heading(self, text: str, style: tuple[str, bool]) -> str:
        if style not in self._styles:
            self._styles.append(style)
        level = min(self._styles.index(style) + 1, 6)
        return f"{'#' * level} {_inline(text.strip())}"

    def _table(self, start: int) -> list[str] | None:
        is_grid = _GRID_BORDER.fullmatch(self._lines[start]) is not None
        if not is_grid and not _SIMPLE_BORDER.fullmatch(self._lines[start]):
            return None
        end = start
        while self._line(end).strip():
            end += 1
        border = _GRID_BORDER if is_grid else _SIMPLE_BORDER
        texts = [_inline(line).strip() for line in self._lines[start:end] if not border.fullmatch(line)]
        rows = [re.split(r"\s*\|\s*" if is_grid else r"\s{2,}", text.strip("| ")) for text in texts]
        return table(rows, end - start)

    def _explicit(self, start: int) -> list[str] | None:
        """A directive or a comment, with the indented lines under it."""
        line = self._lines[start]
        if not _EXPLICIT_MARKUP.match(line):
            return None
        directive = _DIRECTIVE.match(line)
        name, argument = (directive[1].lower(), directive[2].strip()) if directive else ("", "")
        if name in _ADMONITIONS:
            return [_inline(argument)]  # What is under it is read as any other text.
        body = self._indented_under(start)
        if name in _CODE and argument.lower() == RULES_LANGUAGE:
            return self._rules(start, body)
        if name == "list-table":
            return table(_list_table_rows(body), len(body) + 1)
        if name == "csv-table":
            rows = [row.strip() for row in body if row.strip() and not _FIELD.match(row)]
            header = [row.partition(":header:")[2].strip() for row in body if ":header:" in row]
            return table([[cell.strip('" ') for cell in row.split(",")] for row in header + rows], len(body) + 1)
        return blank(len(body) + 1)

    def _rules(self, start: int, body: list[str]) -> list[str]:
        rules = _dedented(["" if _FIELD.match(line) else line for line in body])
        lines = [FENCE + RULES_LANGUAGE, *rules]
        if start + len(lines) < len(self._lines):
            lines.append(FENCE)  # It takes the place of the blank line that must follow.
        return lines

    def _text(self, start: int) -> list[str]:
        line = self._lines[start]
        if line.rstrip().endswith("::") and not self._line(start + 1).strip():
            return [_inline(line.rstrip()[:-1]), *blank(len(self._indented_under(start)))]
        if _BULLET.match(line):
            return self._item(start)
        if field := _FIELD.match(line):
            return [f"**{field[1]}:** {_inline(line[field.end() :])}"]
        return [_inline(line.strip())]  # Markdown would take an indented line for code.

    def _item(self, start: int) -> list[str]:
        """A list's item keeps its text and its inner indentation, since it may be a rule."""
        lines = _dedented([self._lines[start], *self._indented_under(start)])
        lines[0] = re.sub(r"^#\.", "1.", lines[0])
        for number, line in enumerate(lines):
            if number and _EXPLICIT_MARKUP.match(line):
                del lines[number:]  # It is read by itself, as it may hold rules.
                break
            if line.rstrip().endswith("::"):
                lines[number + 1 :] = blank(len(lines) - number - 1)
                break
        return [_links(line) for line in lines]

    def _indented_under(self, start: int) -> list[str]:
        depth = _indentation(self._lines[start])
        end = start + 1
        for number in range(start + 1, len(self._lines)):
            if not self._lines[number].strip():
                continue
            if _indentation(self._lines[number]) <= depth:
                break
            end = number + 1
        return self._lines[start + 1 : end]


def _indentation(line: str) -> int:
    return len(line) - len(line.lstrip())


def _dedented(lines: list[str]) -> list[str]:
    return textwrap.dedent("\n".join(lines)).split("\n") if lines else []


def _list_table_rows(body: list[str]) -> list[list[str]]:
    rows: list[list[str]] = []
    for line in map(str.strip, body):
        if re.match(r"[*-] +-( |$)", line):
            rows.append([_inline(line[1:].strip()[1:].strip())])
        elif line.startswith("-") and rows:
            rows[-1].append(_inline(line[1:].strip()))
    return rows


def _inline(text: str) -> str:
    return _links(text).replace("``", "`")


def _links(text: str) -> str:
    text = re.sub(r":doc:`([^`<]+?) *<([^`<>]+)>`", r"[\1](\2.rst)", text)
    text = re.sub(r":doc:`([^`<]+)`", r"[\1](\1.rst)", text)
    text = re.sub(r":ref:`([^`<]+?)(?: *<[^`<>]+>)?`", r"[\1]", text)
    text = re.sub(r"(?<!`)`([^`<]+?) *<([^`<>]+)>`__?", r"[\1](\2)", text)
    return re.sub(r"(?<![`\w])`([^`]+)`__?(?!\w)", r"[\1]", text)
