"""RECAP's lists: for each patient its trees, and for each tree its edges."""

import re
from collections.abc import Iterator

from evotrail.loaders.drivers import call_drivers
from evotrail.loaders.file_kinds import FileKind
from evotrail.loaders.files import Files
from evotrail.loaders.formats.given_trees import (
    GERMLINE_WORDS,
    Parents,
    clone_label,
    parents_of,
    patient_with_trees,
)
from evotrail.loaders.options import LoadOptions
from evotrail.loaders.plugins import Format
from evotrail.loaders.text import numbered_lines
from evotrail.model.errors import Faults
from evotrail.model.study import Study

_COUNT = re.compile(r"(\d{1,9})\s*#(.*)")

LISTS = FileKind("recap", text=r"(?i)\A\s*\d+\s*#\s*patients", outranks=("mastro",))


class _Lines:
    def __init__(self, lines: Iterator[tuple[int, str]]) -> None:
        self.rest = lines
        self.line = 0

    def take(self) -> str:
        self.line, text = next(self.rest, (self.line, ""))
        if not text:
            raise ValueError("the file ends too early")
        return text

    def count(self, what: str) -> tuple[int, str]:
        found = _COUNT.fullmatch(self.take())
        if found is None or what not in found[2].lower():
            raise ValueError(f"a line such as '3 #{what}s' was expected")
        return int(found[1]), found[2]


def read(files: Files, options: LoadOptions) -> Study:
    path = files.single(LISTS)
    lines = _Lines(iter(numbered_lines(path)))
    study, faults = Study([]), Faults()
    try:
        for number in range(1, lines.count("patient")[0] + 1):
            count, comment = lines.count("tree")
            name, line = comment.partition(" for ")[2].strip() or f"patient-{number}", lines.line
            trees = [(_tree(lines), 1.0) for _ in range(count)]
            contents = {label: label.split(";") for tree, _ in trees for label in tree}
            study.patients.append(patient_with_trees(name, contents, trees, faults, path, line))
        if extra := next(lines.rest, None):
            faults.add("the file goes on after its stated number of patients", path, extra[0])
    except ValueError as error:
        faults.add(str(error), path, lines.line)
    faults.refuse_if_any()
    call_drivers(study, options, input_calls_drivers=True)
    return study


def _tree(lines: _Lines) -> Parents:
    edges = []
    for _ in range(lines.count("edge")[0]):
        pair = lines.take().split()
        if len(pair) != 2:
            raise ValueError("an edge must be a parent and a child")
        edges.append((clone_label(pair[0]), clone_label(pair[1])))
    germline = {parent for parent, _ in edges if parent.lower() in GERMLINE_WORDS} - {
        child for _, child in edges
    }
    return parents_of((None if parent in germline else parent, child) for parent, child in edges)


FORMAT = Format(names=("recap",), read=read, shown_by=(LISTS,))
