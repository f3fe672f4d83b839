"""Lifting heredocs, words and redirects out of a command line, which leaves its skeleton."""

import re

from mneme import limits
from mneme.errors import CannotTell, OverLimit
from mneme.predict.shell.syntax.nodes import Computed, Node, Parameter, Redirect, Simple, Text, Word, bare
from mneme.predict.shell.syntax.skeleton import Skeleton
from mneme.predict.shell.syntax.words import SYNTAX_ERROR, Allowance, WordReader

_BLANK = re.compile(r"(?:[ \t]+|\\\n)*+(?:#[^\n]*)?")
_OPERATOR = re.compile(r"&&|\|\||;;&?|;&|\|&|[|;&()]")
_REDIRECT = re.compile(r"(\d{1,4})?(<<<|<<-|<<|>>|>\||>&|<&|<>|[<>](?!\())|(&>>?)")
_DELIMITER = re.compile(r"""(?:[^ \t\n;&|()<>'"\\]|\\.|'[^']*'|"[^"]*")++""")
_EMPTY_BRACKETS = re.compile(r"[ \t]*\([ \t]*\)")
_TEST_OPERATOR = re.compile(r"&&|\|\||[()<>|]")
_LINE = r"[^\n]*+\n?"
_CONTINUED_LINE = r"(?:[^\n\\]++|\\.?)*+\n?"
_OPENERS = {"if", "then", "elif", "else", "while", "until", "do", "{"}
_CLOSERS = {"fi", "done", "esac", "}"}


def parse(command: str) -> Node:
    if len(command) > limits.COMMAND_BYTES:
        raise OverLimit(f"the command is larger than {limits.COMMAND_BYTES // limits.MIB} MiB")
    if "\0" in command:
        raise OverLimit("the command holds a NUL")
    return _Scanner(command, Allowance()).script()


class _Scanner(WordReader):
    def __init__(self, text: str, allowance: Allowance, depth: int = 0) -> None:
        super().__init__(text, allowance, depth)
        self._heredocs: list[tuple[Redirect, str]] = []  # Those whose bodies follow this line, with their delimiters.

    def script(self, nested: bool = False) -> Node:
        self.allowance.count_script()
        skeleton = Skeleton()
        brackets = 0
        outer_heredocs, self._heredocs = self._heredocs, []
        with self.deeper():
            while self._more():
                if self._newline():
                    skeleton.add("\n")
                elif redirect := self._redirect():
                    skeleton.add_redirect(redirect)
                elif skeleton.at_command and (arithmetic := self.arithmetic()):
                    skeleton.add_command(Simple([(Text("(("),), (arithmetic,)]))
                elif nested and not brackets and self.skip(")"):
                    nested = False
                    break
                elif operator := self.take(_OPERATOR):
                    if operator[0] == "(":
                        brackets += 1
                    elif operator[0] == ")":
                        brackets -= 1
                    self._operator(skeleton, operator[0])
                else:
                    self._word(skeleton, self.word())
        if nested:
            raise CannotTell(SYNTAX_ERROR)
        self._heredocs = outer_heredocs + self._heredocs
        return skeleton.tree()

    def _more(self, across_lines: bool = False) -> bool:
        """Move to the next token, and say whether there is one."""
        self.allowance.count_token()
        self.take(_BLANK)
        while across_lines and self._newline():
            self.take(_BLANK)
        return self.position < len(self.text)

    def _operator(self, skeleton: Skeleton, operator: str) -> None:
        if operator == "|&":
            skeleton.add_redirect(Redirect(2, ">&", (Text("1"),)))
        elif operator in (";&", ";;&"):
            raise CannotTell("a case statement falls through")
        skeleton.add(operator.replace("|&", "|"), closes=operator == ")")
        if operator == ";;":
            self._case_pattern(skeleton)

    def _word(self, skeleton: Skeleton, word: Word) -> None:
        reserved = bare(word) if skeleton.at_command else ""
        if reserved in _OPENERS or reserved in _CLOSERS:
            skeleton.add(reserved, closes=reserved in _CLOSERS)
        elif reserved == "!":
            skeleton.negate_next()
        elif reserved == "time":
            self.skip(" -p ")
        elif reserved == "[[":
            skeleton.add_command(Simple([word, *self._test_words()]))
        elif reserved == "for":
            self._for_header(skeleton)
        elif reserved == "case":
            skeleton.add(f"case {skeleton.name_for(Simple([self._next_word()]))} in")
            self._next_word()
            self._case_pattern(skeleton)
        elif reserved in ("select", "coproc"):
            raise CannotTell(f"`{reserved}` is not followed")
        elif reserved == "function":
            skeleton.add(skeleton.name_for(Simple([self._next_word()])) + "()")
            self.take(_EMPTY_BRACKETS)
        elif reserved and self.take(_EMPTY_BRACKETS):
            skeleton.add(skeleton.name_for(Simple([word])) + "()")
        else:
            skeleton.add_word(word)

    def _next_word(self) -> Word:
        self._more(across_lines=True)
        return self.word()

    def _test_words(self) -> list[Word]:
        words: list[Word] = []
        while not words or bare(words[-1]) != "]]":
            self._more(across_lines=True)
            operator = self.take(_TEST_OPERATOR)
            words.append((Text(operator[0]),) if operator else self.word())
        return words

    def _for_header(self, skeleton: Skeleton) -> None:
        self._more()
        if arithmetic := self.arithmetic():
            skeleton.add("while " + skeleton.name_for(Simple([(Text("(("),), (Computed((arithmetic,)),)])))
        else:
            words = [self.word()]
            if self._more(across_lines=True) and self.skip("in"):
                while self._more() and self.text[self.position] not in ";\n":
                    words.append(self.word())
            else:
                words.append((Parameter("@", quoted=True),))
            skeleton.add(f"for {skeleton.name_for(Simple(words))} in x")
        self._more()
        self.skip(";")
        self._more(across_lines=True)
        skeleton.add(";")

    def _case_pattern(self, skeleton: Skeleton) -> None:
        self._more(across_lines=True)
        self.skip("(")
        patterns = [self._next_word()]
        if bare(patterns[0]) == "esac":
            skeleton.add("esac", closes=True)
            return
        while self._more() and self.skip("|"):
            patterns.append(self._next_word())
        if not self.skip(")"):
            raise CannotTell(SYNTAX_ERROR)
        skeleton.add(skeleton.name_for(Simple(patterns)) + ")")

    def _redirect(self) -> Redirect | None:
        match = self.take(_REDIRECT)
        if match is None:
            return None
        redirect = Redirect(int(match[1]) if match[1] else None, match[2] or match[3], ())
        self._more()
        if redirect.operator in ("<<", "<<-"):
            self._heredocs.append((redirect, self.require(_DELIMITER)[0]))
        else:
            redirect.target = self.word()
        return redirect

    def _newline(self) -> bool:
        if not self.skip("\n"):
            return False
        for redirect, written in self._heredocs:
            delimiter = re.sub(r"""\\(.)|'([^']*)'|"([^"]*)\"""", r"\1\2\3", written)
            expands = delimiter == written
            body = self._heredoc_body(delimiter, expands, strip_tabs=redirect.operator == "<<-")
            if expands:
                with self.deeper():
                    redirect.target = self.reader_of(body).heredoc()
            else:
                redirect.target = (Text(body, quoted=True),)
        self._heredocs = []
        return True

    def _heredoc_body(self, delimiter: str, expands: bool, strip_tabs: bool) -> str:
        """The lines up to the delimiter or, if it never comes, to the end."""
        indent = r"\t*+" if strip_tabs else ""
        last_line = rf"{indent}{re.escape(delimiter)}(?:\n|\Z)"
        line = _CONTINUED_LINE if expands else _LINE
        body = self.require(re.compile(rf"((?:(?!{last_line}){line})*+)(?:{last_line})?", re.DOTALL))[1]
        if expands and "\\\n" in body:
            body = re.sub(r"(\\\\)|\\\n", r"\1", body)
        if strip_tabs:
            body = re.sub(r"(?m)^\t+", "", body)
        return body if not body or body.endswith("\n") else body + "\n"
