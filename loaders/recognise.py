"""Tells what a file holds from its first lines, and a format from its files."""

import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from evotrail.loaders.file_kinds import FileKind, Head, holds_columns
from evotrail.loaders.plugins import Format

_TEXT_SEARCHED = 20_000  # characters


def kind_of(path: Path, kinds: Collection[FileKind]) -> FileKind | None:
    for fitting in _fitting_by_clue(Head(path), kinds):
        if fitting:
            outranked = _outranked_by(fitting, kinds)
            return min(fitting, key=lambda kind: (kind.name in outranked, kind.name))
    return None


def _fitting_by_clue(head: Head, kinds: Collection[FileKind]) -> Iterator[list[FileKind]]:
    """The strongest clue comes first, so that no more of the file is looked at than is needed."""
    yield [kind for kind in kinds if head.name.endswith(kind.suffixes)]
    text = head.text[:_TEXT_SEARCHED].replace("\r", "\n")
    if "\0" in text:
        return  # not text
    yield [kind for kind in kinds if kind.text and re.search(kind.text, text)]
    for rows in head.headings:  # a workbook's first sheet comes first
        fitting = (kind for kind in kinds if any(holds_columns(rows, c) for c in kind.columns))
        yield [kind for kind in fitting if not holds_columns(rows, {"other": kind.lacks})]
    yield [kind for kind in kinds if kind.guess and kind.guess(head)]


def _outranked_by(fitting: Iterable[FileKind], kinds: Collection[FileKind]) -> set[str]:
    below = {kind.name: kind.outranks for kind in kinds}
    outranked: set[str] = set()
    waiting = [name for kind in fitting for name in kind.outranks]
    while waiting:
        name = waiting.pop()
        if name not in outranked:
            outranked.add(name)
            waiting += below.get(name, ())
    return outranked


def formats_shown(present: Collection[FileKind], formats: Iterable[Format]) -> list[Format]:
    """Several, if none of them outranks the others."""
    shown = [format for format in formats if any(kind in present for kind in format.shown_by)]
    outranked = {name for format in shown for name in format.outranks}
    shown = [format for format in shown if format.name not in outranked]
    return [format for format in shown if not format.is_last_resort] or shown
