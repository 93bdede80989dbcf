"""Which heading means which column, and the user's own word on that: --column ROLE=HEADING."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from evotrail.model.errors import require
from evotrail.model.names import suggestion

Columns = Mapping[str, Sequence[str]]  # each role, with the headings that mean it

_PUNCTUATION = re.compile(r"[\W_]+")


def key_of(heading: str) -> str:
    """`is.driver`, `Is Driver` and `IS_DRIVER` are one heading."""
    return _PUNCTUATION.sub("", heading).casefold()


@dataclass
class _NamedColumns:
    headings: dict[str, list[str]]  # by role
    asked: set[str] = field(default_factory=set)  # the roles of the tables that were read
    found: set[tuple[str, str]] = field(default_factory=set)


# Every reader and every recogniser obeys it, so it is not passed to each.
_named: ContextVar[_NamedColumns | None] = ContextVar("named columns", default=None)


@contextmanager
def naming(assignments: Iterable[str]) -> Iterator[None]:
    """For one load. Refuses a name that no table turned out to have."""
    named = _NamedColumns(defaultdict(list))
    for text in assignments:
        role, _, heading = map(str.strip, text.partition("="))
        require(role and heading, f"--column must look like gene=Symbol, not {text!r}.")
        named.headings[role.lower().replace("tumor", "tumour")].append(heading)
    token = _named.set(named)
    try:
        yield
    finally:
        _named.reset(token)
    roles = sorted(named.asked)
    for role, headings in named.headings.items():
        hint = suggestion(role, roles) or f" There are: {', '.join(roles)}."
        require(role in roles, f"These tables have no role {role!r} for --column.{hint}")
        for heading in headings:
            require(
                (role, heading) in named.found, f"No table has a column {heading!r} for {role}."
            )


def named_for(role: str) -> list[str]:
    named = _named.get()
    return named.headings.get(role.lstrip("\0"), []) if named else []


def record_use(role: str, heading: str | None = None) -> None:
    """That a table has this role, and that this heading of the user's filled it."""
    if named := _named.get():
        named.asked.add(role.lstrip("\0"))
        named.found.add((role.lstrip("\0"), heading or ""))


def keys_by_role(columns: Columns) -> dict[str, list[str]]:
    """The user's headings come first, and mean nothing else."""
    taken = {key_of(heading) for role in columns for heading in named_for(role)}
    return {
        role: [
            *map(key_of, named_for(role)),
            *(key for key in map(key_of, headings) if key not in taken or role == "\0id"),
        ]
        for role, headings in columns.items()
    }


def missing_columns(keys: set[str], required: Columns) -> list[str]:
    """The roles that none of these keys fills."""
    return [role for role, wanted in keys_by_role(required).items() if keys.isdisjoint(wanted)]
