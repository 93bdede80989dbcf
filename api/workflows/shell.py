"""A Cypher prompt."""

import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import WordCompleter
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent

_KEYWORDS = "MATCH OPTIONAL WHERE RETURN WITH UNWIND DISTINCT ORDER LIMIT EXISTS COUNT COLLECT"
_LEAVING = ("exit", "quit", ":exit", ":quit")
# Up to a semicolon that is in no string or comment.
_STATEMENT = re.compile(
    r"""((?:'(?:\\.|[^'\\])*+'|"(?:\\.|[^"\\])*+"|`[^`]*+`|//.*+|[^;'"`])*+);"""
)


def split_statements(text: str) -> tuple[list[str], str]:
    """The statements that a semicolon ends, and the rest."""
    statements, end = [], 0
    while found := _STATEMENT.match(text, end):
        if statement := found[1].strip():
            statements.append(statement)
        end = found.end()
    return statements, re.sub(r"(?m)^\s*//.*", "", text[end:]).strip()


def _history_in(path: Path) -> History:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(0o600)  # queries name patients
    except OSError:
        return InMemoryHistory()  # a container's user may have no home
    return FileHistory(path)


def typed_statements(words: Callable[[], list[str]], history: Path) -> Iterator[str]:
    """From the keyboard, or else from standard input."""
    if not sys.stdin.isatty():
        statements, rest = split_statements(sys.stdin.read())
        yield from filter(None, [*statements, rest])
        return
    keys = KeyBindings()

    @keys.add("enter")
    def _run_or_continue(event: KeyPressEvent) -> None:
        buffer = event.current_buffer
        if buffer.text.strip().lower() in _LEAVING or not split_statements(buffer.text)[1]:
            buffer.validate_and_handle()
        else:
            buffer.newline()

    vocabulary = sorted({*words(), *_KEYWORDS.split()})
    session: PromptSession[str] = PromptSession(
        "cypher> ",
        prompt_continuation="      > ",
        multiline=True,
        key_bindings=keys,
        history=_history_in(history),
        completer=WordCompleter(vocabulary, ignore_case=True, pattern=re.compile(r"\w[\w-]*|\W")),
        complete_while_typing=False,
    )
    print(
        "End a query with a semicolon. Tab completes, Ctrl-C cancels, Ctrl-D leaves.",
        file=sys.stderr,
    )
    while True:
        try:
            text = session.prompt()
        except KeyboardInterrupt:
            continue
        except EOFError:
            return
        if text.strip(" ;\n").lower() in _LEAVING:
            return
        yield from split_statements(text)[0]
