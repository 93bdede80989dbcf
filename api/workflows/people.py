"""match: the same people in several studies."""

import pandas as pd

from evotrail.analytics.identity import link_people, same_people
from evotrail.cypher import people
from evotrail.cypher.studies import find_study
from evotrail.cypher.transaction import Transaction
from evotrail.model.errors import require
from evotrail.model.people import IMPLIED, Link
from evotrail.workflows.base import Base, Names, names_in


class People(Base):
    def match(
        self,
        study: str,
        other: str | None = None,
        *,
        same: bool = False,
        different: bool = False,
        automatic: bool = False,
        patients: Names = (),
    ) -> pd.DataFrame:
        """Lists a study's people who are in another too. `same`, `different` and `automatic`
        first overrule the match of two studies' equal ids: of `patients`, or of all."""
        chosen = names_in(patients)
        ruling = same + different + automatic
        require(ruling <= 1, "Choose one of --same, --different and --automatic.")
        require(ruling or not chosen, "--patient goes with --same, --different or --automatic.")
        require(not ruling or other not in (None, study), "Name two studies to overrule a match.")

        def listing(tx: Transaction) -> pd.DataFrame:
            for name in filter(None, (study, other)):
                find_study(tx, name)
            frame = tx.frame("people/linked", study=study)
            return frame[frame["other"] == other].reset_index(drop=True) if other else frame

        def overrule(tx: Transaction) -> pd.DataFrame:
            pair = sorted(find_study(tx, str(name))["study"] for name in (study, other))
            for name, records in people.read_records(tx, pair).items():
                unknown = set(chosen) - {record.id for record in records}
                require(not unknown, f"Study {name!r} has no patient {', '.join(sorted(unknown))}.")
            verdict = None if automatic else same
            tx.run("people/set_rules", studies=pair, patients=chosen or [None], same=verdict)
            relink(tx, study)
            frame = listing(tx)
            still = frame[frame["patient"].isin(chosen)] if chosen else frame
            require(
                not different or still.empty,
                "A third study links these people to both; overrule that match first.",
            )
            return frame

        return self._graph.write(overrule) if ruling else self._graph.read(listing)


def relink(tx: Transaction, study: str, leaving: bool = False) -> None:
    """Compares a study afresh with all that share an id. Each pair is judged by itself, so the
    links never depend on the order of loading."""
    others = [] if leaving else people.studies_sharing_ids(tx, study)
    records = people.read_records(tx, [study, *others] if others else [])
    rules = people.read_rules(tx, study) if others else {}
    found = []
    for other in others:
        first, second = sorted((study, other))
        matches = same_people(records[first], records[second], rules.get(other, ()))
        found += [Link(name, study, other, evidence) for name, evidence in matches.items()]

    touched = {link.patient for link in found} | {
        row["patient"] for row in tx.rows("people/linked", study=study)
    }
    if not touched:
        return
    old = people.read_links(tx, touched)
    direct = found + [k for k in old if study not in (k.study, k.other) and k.evidence != IMPLIED]
    records |= people.read_records(
        tx, {s for k in direct for s in (k.study, k.other)} - records.keys()
    )
    by_id = {(record.study, record.id): record for own in records.values() for record in own}
    people.replace_links(tx, touched, old, link_people(direct, by_id))
