"""The forms that the API's arguments may take."""

from collections.abc import Iterable, Mapping
from operator import index
from pathlib import Path
from typing import TYPE_CHECKING, Union

from evotrail.model.errors import require

if TYPE_CHECKING:
    from pandas import DataFrame

Names = str | Iterable[str]
File = str | Path
Files = File | Iterable[File]
TableInput = Union[File, "DataFrame"]
TableInputs = TableInput | Iterable[TableInput]


def names_in(*given: Names | None) -> list[str]:
    """Names given one by one or in lists, each once."""
    names: list[str] = []
    for item in given:
        names += [item] if isinstance(item, str) else item or ()
    return list(dict.fromkeys(names))


def texts_in(files: Files | None) -> list[str]:
    return list(map(str, [files] if isinstance(files, str | Path) else files or ()))


def path_of(file: File | None) -> Path | None:
    return None if file is None else Path(file).expanduser()


def seed_of(seed: int) -> int:
    require(0 <= seed < 2**63, "--seed must be a whole number from 0 up.")
    return index(seed)


def items_in(given: Names | None) -> list[str]:
    """Names that may also be joined by commas."""
    items = (item.strip() for text in names_in(given) for item in text.split(","))
    return [item for item in items if item]


def paths_in(files: Files) -> list[Path]:
    return [Path(file).expanduser() for file in texts_in(files)]


def columns_in(given: Mapping[str, Names] | Names) -> list[str]:
    """Each as ROLE=HEADING."""
    if isinstance(given, Mapping):
        return [f"{role}={name}" for role in given for name in names_in(given[role])]
    return names_in(given)


def types_in(given: Names | None) -> list[str]:
    """Codes may be joined by commas. A name with a comma in it has a space too."""
    return names_in(
        *([text] if " " in text.strip() else items_in(text) for text in names_in(given))
    )
