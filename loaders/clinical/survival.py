"""Recognises survival endpoints, and adds `X_months` and a boolean `X_event` for each."""

import re
from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple

from evotrail.model.errors import require
from evotrail.model.study import SummaryRow

MONTHS_IN = {"days": 1 / 30.4375, "weeks": 7 / 30.4375, "months": 1, "years": 12}

_SPELT_OUT = {
    "overall_survival": "os",
    "relapse_free": "rfs",
    "recurrence_free": "rfs",
    "disease_free": "dfs",
    "progression_free": "pfs",
    "progress_free": "pfs",
    "event_free": "efs",
    "disease_specific": "dss",
}
_DEAD = re.compile(r"deceased|dead|died|death|^dod$")
_ALIVE = re.compile(r"living|alive|censor|^(awd|ned)\b")
_DISEASE = r"(recur|relaps|progress|event|disease|tumou?r)"
_FREE = re.compile(rf"\b(no|not|non|without)\W+(\w+ ){{0,2}}{_DISEASE}|free\b")
_YES_NO = dict.fromkeys(("true", "t", "yes", "y"), True) | dict.fromkeys(
    ("false", "f", "no", "n"), False
)
_CODED = re.compile(r"([01])(?::(.*))?")

_LOOKS_LIKE_A_TIME = re.compile(
    r"(?:(?P<name>os|pfs|dfs|rfs|efs|dss|pfi|dfi)|(?:overall_|total_)?(?:survival|follow_?up|fu))"
    r"_(?:time|days|weeks|months|years)\w*|time|futime"
)
_GDC_TABLES = ("demographic_", "diagnoses_")

Columns = dict[str, list[Any]]


class _Endpoint(NamedTuple):
    name: str
    time: str | None
    status: str
    unit: str = "months"


def add_endpoints(
    columns: Columns, named: list[str], name_of: Callable[[str], str], notes: list[SummaryRow]
) -> set[str]:
    """Returns those of the user's endpoints whose columns are here."""
    endpoints = {endpoint.name: endpoint for endpoint in _recognised(columns, notes)}
    found = set()
    for text in named:
        endpoint = _parse(text, name_of)
        if endpoint.time in columns and endpoint.status in columns:
            endpoints[endpoint.name] = endpoint
            found.add(text)
    _note_unused(columns, endpoints, notes)
    for endpoint in endpoints.values():
        _add(columns, endpoint, notes)
    return found


def _note_unused(
    columns: Columns, endpoints: dict[str, _Endpoint], notes: list[SummaryRow]
) -> None:
    """Says what to type for the columns that look like an endpoint."""
    timed = {name: endpoint for name, endpoint in endpoints.items() if endpoint.time}
    used = {column for endpoint in timed.values() for column in (endpoint.time, endpoint.status)}
    for column in columns:
        found = _LOOKS_LIKE_A_TIME.fullmatch(column)
        name = (found["name"] or "os") if found else ""
        if found and column not in used and name not in timed:
            statuses = (f"{name}_event", f"{name}_status", name, "event", "status", "vital_status")
            status = next((each for each in statuses if each in columns), "STATUS_COLUMN")
            unit = next((unit for unit in MONTHS_IN if unit in column), "days (or months)")
            detail = f"{column}: add --endpoint {name.upper()}={column},{status},{unit}"
            notes.append(SummaryRow("survival columns not used", detail))


def _parse(text: str, name_of: Callable[[str], str]) -> _Endpoint:
    name, _, rest = text.partition("=")
    parts = [part.strip() for part in rest.split(",")]
    unit = parts[2].lower() if len(parts) == 3 else "months"
    require(
        name and len(parts) in (2, 3) and unit in MONTHS_IN,
        f"--endpoint must look like OS=time_column,status_column,days, not {text!r}.",
    )
    return _Endpoint(name_of(name), name_of(parts[0]), name_of(parts[1]), unit)


def _recognised(columns: Columns, notes: list[SummaryRow]) -> list[_Endpoint]:
    times: dict[str, tuple[str, str]] = {}
    statuses = {}
    for column in columns:
        short = column
        for long, abbreviation in _SPELT_OUT.items():
            short = re.sub(f"^{long}(_survival)?", abbreviation, short)
        if time := re.fullmatch(
            r"(.+?)(?:_status|_time)?(?:_in)?_(days|weeks|months|years)", short
        ):
            if time[1] not in times or time[2] == "months":
                times[time[1]] = column, time[2]
        elif status := re.fullmatch(r"(.+)_(status|event)", short):
            statuses[status[1]] = column
    # TCGA's Clinical Data Resource counts days, in `OS.time` beside `OS`.
    for name in ("os", "dss", "dfi", "pfi") if {"pfi", "pfi_time"} <= columns.keys() else ():
        if {name, f"{name}_time"} <= columns.keys() and name not in times:
            times[name], statuses[name] = (f"{name}_time", "days"), name

    def named(*names: str) -> str | None:
        spellings = (table + name for name in names for table in ("", *_GDC_TABLES))
        return next((column for column in spellings if column in columns), None)

    vital = named("vital_status", "vitalstatus", "status")
    if vital and "os" not in statuses and (vital != "status" or "times" in columns):
        statuses["os"] = vital

    if "os" in statuses and "os" not in times:
        if last_seen := named("days_to_last_followup", "days_to_last_follow_up"):
            # Where the day of death has its own column, the last follow-up comes before it.
            followed, died = columns[last_seen], columns[named("days_to_death") or last_seen]
            dead = [_meaning(str(s).lower(), "os") or s == 1 for s in columns[statuses["os"]]]
            alive = (_meaning(str(s).lower(), "os") is False for s in columns[statuses["os"]])
            dated = sum(a and day is not None for a, day in zip(alive, died, strict=True))
            if dated and died is not followed:
                notes.append(
                    SummaryRow("patients alive with a day of death; taken as alive", "", dated)
                )
            columns["os_days"] = [
                d if e else f for e, d, f in zip(dead, died, followed, strict=True)
            ]
            times["os"] = "os_days", "days"
        elif "times" in columns:
            notes.append(SummaryRow("survival times with no stated unit, taken as months", "Times"))
            times["os"] = "times", "months"
        else:
            return [_Endpoint("os", None, statuses.pop("os")), *_paired(times, statuses)]
    return _paired(times, statuses)


def _paired(times: dict[str, tuple[str, str]], statuses: dict[str, str]) -> list[_Endpoint]:
    return [_Endpoint(n, times[n][0], statuses[n], times[n][1]) for n in statuses if n in times]


def _add(columns: Columns, endpoint: _Endpoint, notes: list[SummaryRow]) -> None:
    label = endpoint.name.upper()
    statuses = columns[endpoint.status]
    counts = Counter(status for status in statuses if status is not None)
    if 2 in counts:
        detail = f"{endpoint.status} holds a 2; code an event as 1, and censoring as 0"
        notes.append(SummaryRow(f"{label} not read", detail))
        return
    events = {}
    for status, count in counts.items():
        events[status], by_label = _event(str(status), endpoint)
        if events[status] is None:
            notes.append(SummaryRow(f"{label} statuses not understood", str(status), count))
        elif by_label not in (None, events[status]):
            topic = f"{label} statuses whose code contradicts the label; the code was used"
            notes.append(SummaryRow(topic, str(status), count))
    as_events = sorted(str(status) for status, event in events.items() if event)
    notes.append(
        SummaryRow(f"{label} statuses read as an event", ", ".join(as_events), len(as_events))
    )
    columns[f"{endpoint.name}_event"] = list(map(events.get, statuses))
    if endpoint.time:
        times = columns[endpoint.time]
        for text, count in Counter(t for t in times if t is not None and _time(t) is None).items():
            notes.append(SummaryRow(f"{label} times not understood", str(text), count))
        unit = MONTHS_IN[endpoint.unit]
        columns[f"{endpoint.name}_months"] = [
            time * unit if time else time for time in map(_time, times)
        ]


def _time(cell: float | str | None) -> float | None:
    if isinstance(cell, str):  # in a column with much text
        return float(cell) if re.fullmatch(r"\d+\.?\d*", cell) else None
    return None if cell is None or cell < 0 else cell


def _event(status: str, endpoint: _Endpoint) -> tuple[bool | None, bool | None]:
    """What the status says, and what its label alone says."""
    coded = _CODED.fullmatch(status)
    code = coded[1] == "1" if coded else None
    label = ((coded[2] or "") if coded else status).lower().strip()
    answer = None  # a bare yes or no, whose meaning depends on the column's name
    if label in ("", *_YES_NO):
        answer = code if coded else _YES_NO.get(label)
    if answer is not None:
        require(
            "cens" not in endpoint.status,
            f"In a column called {endpoint.status}, {status} could mean either outcome. Rename it "
            "to `event` if 1 is an event, or to `alive` if 1 is censored.",
        )
        if re.match("(is_)?(alive|living)", endpoint.status):
            return not answer, None
        return answer, None
    by_label = _meaning(label, endpoint.name)
    return (code if coded else by_label), by_label


def _meaning(label: str, endpoint: str) -> bool | None:
    dead = bool(_DEAD.search(label)) and not re.match(r"(not|no)\b", label)
    if endpoint == "dss" and dead:
        return not (_FREE.search(label) or "other" in label)
    if endpoint not in ("os", "dss"):
        if _FREE.search(label):
            return None if dead else False  # whether such a death counts depends on the study
        if re.search("recur|relaps|progress|with (disease|tumou?r)", label):
            return True
    if dead or label == "event":
        return True
    return False if _ALIVE.search(label) or label in ("no event", "not dead") else None
