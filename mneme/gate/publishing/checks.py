"""The commands that only test, lint or format, so that a push after them in a line sends nothing unforeseen."""

import posixpath
import re
from collections.abc import Sequence

_CHECKERS = "black isort yapf prettier gofmt gofumpt rustfmt clang-format rspec phpunit golangci-lint shellcheck ctest"
_RUNNING_EACH_TASK = "make just task rake mvn mvnw gradle gradlew poe"
_RUNNING_ONE_TASK = "npm pnpm yarn bun deno cargo go dotnet swift mix composer rails"
_CHECKING_TASK = re.compile(r"(test|check|lint|type-?check|fmt|format|vet|clippy|verify)s?([:_-](?!fix|update)\w+)?")


def only_checks(words: Sequence[str]) -> bool:
    program = posixpath.basename(words[0])
    tasks = [word for word in words[1:] if not word.startswith("-") and "=" not in word and word != "run"]
    if program in _RUNNING_ONE_TASK.split():
        tasks = tasks[:1]
    elif program not in _RUNNING_EACH_TASK.split():
        return program in _CHECKERS.split() or (program, *tasks[:1]) == ("ruff", "format")
    return bool(tasks) and all(map(_CHECKING_TASK.fullmatch, tasks))
