"""match: the same people in several studies."""

import pandas as pd

from evotrail.analytics.identity import link_people, same_people
from evotrail.cypher import people
from evotrail.cypher.studies import find_study
from evotrail.cypher.transaction import Transaction
from evotrail.model.errors import require
from evotrail.model.people import IMPLIED, Link
from evotrail.workflows.session import Session


def list_matches(session: Session, study: str, other: str | None) -> pd.DataFrame:
    return session.read(lambda tx: _matches(tx, study, other))


def overrule(
    session: Session, study: str, other: str | None, patients: list[str], same: bool | None
) -> pd.DataFrame:
    """On these patients, or else on all equal ids. `same=None` takes the rulings back."""
    require(other not in (None, study), "Name two studies to overrule a match.")

    def write(tx: Transaction) -> pd.DataFrame:
        pair = [find_study(tx, str(name)).study for name in (study, other)]
        for name, records in people.read_records(tx, pair).items():
            unknown = set(patients) - {record.id for record in records}
            require(not unknown, f"Study {name!r} has no patient {', '.join(sorted(unknown))}.")
        people.set_rulings(tx, pair, patients, same)
        relink(tx, study)
        frame = _matches(tx, study, other)
        still_linked = frame[frame["patient"].isin(patients)] if patients else frame
        require(
            same is not False or still_linked.empty,
            "A third study links these people to both; overrule that match first.",
        )
        return frame

    return session.write(write)


def _matches(tx: Transaction, study: str, other: str | None) -> pd.DataFrame:
    for name in filter(None, (study, other)):
        find_study(tx, name)
    frame = people.list_shared(tx, study)
    return frame[frame["other"] == other].reset_index(drop=True) if other else frame


def relink(tx: Transaction, study: str, leaving: bool = False) -> None:
    """Compares a study afresh with all that share an id. Each pair is judged by itself, so the
    links never depend on the order of loading."""
    others = [] if leaving else people.studies_sharing_ids(tx, study)
    records = people.read_records(tx, [study, *others] if others else [])
    rulings = people.read_rulings(tx, study) if others else {}
    found = []
    for other in others:
        first, second = sorted((study, other))
        matches = same_people(records[first], records[second], rulings.get(other, ()))
        found += [Link(name, study, other, evidence) for name, evidence in matches.items()]

    touched = {link.patient for link in found}
    touched.update(person.patient for person in people.read_shared(tx, study))
    if not touched:
        return
    old = people.read_links(tx, touched)
    kept = [link for link in old if study not in (link.study, link.other)]
    direct = found + [link for link in kept if link.evidence != IMPLIED]
    linked = {name for link in direct for name in (link.study, link.other)}
    records |= people.read_records(tx, linked - records.keys())
    by_id = {(record.study, record.id): record for part in records.values() for record in part}
    people.replace_links(tx, touched, old, link_people(direct, by_id))
