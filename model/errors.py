"""The errors that a user can act on."""

FAULTS_SHOWN = 50


class EvotrailError(Exception):
    """A failure whose message says what went wrong and what to do."""


class InputError(EvotrailError):
    """A file, name or option breaks a rule. Nothing was stored."""


class ServerError(EvotrailError):
    """Neo4j could not be installed, started or reached, or it failed."""


class QueryError(EvotrailError):
    """Neo4j refused a Cypher query."""


class Faults:
    """Collects all that is wrong with an input, so that one refusal lists it."""

    def __init__(self) -> None:
        self._messages: list[str] = []

    def __bool__(self) -> bool:
        return bool(self._messages)

    def add(self, message: str, file: object = "", line: int = 0, patient: str = "") -> None:
        place = [str(file), f"row {line}" if line else "", f"patient {patient}" if patient else ""]
        self._messages.append(f"{', '.join(filter(None, place))}: {message}")

    def refuse_if_any(self) -> None:
        count = len(self._messages)
        if not count:
            return
        lines = [f"The input has {plural(count, 'fault')}; nothing was stored."]
        lines += self._messages[:FAULTS_SHOWN]
        if count > FAULTS_SHOWN:
            lines.append(f"... and {count - FAULTS_SHOWN:,} more")
        raise InputError("\n  ".join(lines))


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def require(condition: object, message: str) -> None:
    if not condition:
        raise InputError(message)
