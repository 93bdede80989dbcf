"""A pattern as tests in Cypher, on a patient called `p`."""

import json
from collections.abc import Collection
from typing import Any

from evotrail.model.levels import Allele, Levels
from evotrail.model.patterns import Pattern
from evotrail.model.relations import APART, BEFORE, SAME, UNCERTAIN
from evotrail.model.selection import Key
from evotrail.model.stored import DriverHit

_RELATIONS = {"same_clone": SAME, "other_branch": APART, "uncertain": UNCERTAIN}
AND = "\n  AND "


def literal(value: Any) -> str:
    """JSON's strings, numbers and lists are Cypher's too."""
    return json.dumps(value, ensure_ascii=False)


class PatternTests:
    """What a patient `p` must have to carry a pattern, and to show it."""

    def __init__(self, pattern: Pattern, levels: Levels, hits: Collection[DriverHit]) -> None:
        """`hits` are those of the alleles' genes."""
        self._pattern, self._levels = pattern, levels
        self.carries = AND.join(self._has(name, hits) for name in pattern.names)
        kinds = {relation for *_, relation in pattern.fixed()}
        self.comment = ""
        if levels.sets and kinds != {BEFORE}:
            self.comment = (
                "// The graph does not hold whether sets share a clone.\n"
                "// So this gives only the carriers.\n"
            )
        elif any(_has_mixed_hits(allele, hits) for allele in levels.alleles.values()):
            self.comment = (
                "// The graph holds orders of genes, and some carriers have a second allele.\n"
                "// So this gives only the carriers.\n"
            )

    def _has(self, name: str, hits: Collection[DriverHit]) -> str:
        if allele := self._levels.alleles.get(name):
            found = [
                h
                for h in hits
                if h.alteration == allele.gene and allele.holds(h.protein, h.variant)
            ]
            field = "variant" if allele.is_locus else "protein"
            values = literal(sorted({getattr(hit, field) for hit in found}))
            return (
                f"EXISTS {{ (p)-[:HAS_CLONE]->{{0,1}}()-[hit:CARRIES|HAS_UNPLACED]"
                f"->({{name: {literal(allele.gene)}}})\n"
                f"    WHERE hit.{field} IN {values} AND coalesce(hit.driver, true) }}"
            )
        if name in self._levels.sets:
            return f"EXISTS {{ (p)-[:HAS_ALTERATION]->(a) WHERE a.name IN {self._members(name)} }}"
        return f"EXISTS {{ (p)-[:HAS_ALTERATION]->({{name: {literal(name)}}}) }}"

    def _members(self, name: str) -> str:
        return literal(sorted(self._levels.drivers_of(name)))

    def _placed(self, name: str) -> str:
        return f"[name IN p.placed WHERE name IN {self._members(name)}]"

    def _relation(self, first: str, second: str, relation: str) -> str:
        if self._levels.sets.keys() & {first, second}:
            return (
                f"{self._placed(second)} <> [] AND all(b IN {self._placed(second)} WHERE\n"
                f"    EXISTS {{ (p)-[:HAS_ORDER]->(o {{after: b}}) "
                f"WHERE o.before IN {self._members(first)} }})"
            )
        a, b = (literal(min(self._levels.drivers_of(name))) for name in (first, second))
        if relation == BEFORE:
            return f"EXISTS {{ (p)-[:HAS_ORDER]->({{before: {a}, after: {b}}}) }}"
        return (
            f"EXISTS {{ MATCH (p)-[a:HAS_ALTERATION]->({{name: {a}}}), "
            f"(p)-[b:HAS_ALTERATION]->({{name: {b}}})\n"
            "    WHERE a.place IS NOT NULL AND b.place IS NOT NULL\n"
            f"      AND substring(p.relations, coalesce(a.place * size(p.placed) + b.place, 0), 1)"
            f" = {literal(relation)} }}"
        )

    def relation_named(self, outcome: str) -> str | None:
        """The test for the carriers that are counted under `outcome`, if the graph can tell."""
        names = self._pattern.names
        if outcome in _RELATIONS and len(names) == 2 and not (self.comment or self._levels.sets):
            return self._relation(names[0], names[1], _RELATIONS[outcome])
        if outcome == "unplaced" and not self.comment:
            return "(" + " OR ".join(f"{self._placed(name)} = []" for name in names) + ")"
        return dict(self.outcomes()).get(outcome)

    def outcomes(self) -> list[tuple[str, str]]:
        if self.comment:
            return []
        names, fixed = self._pattern.names, self._pattern.fixed()
        supports = "\n    AND ".join(self._relation(names[a], names[b], r) for a, b, r in fixed)
        reverses = [self._relation(names[b], names[a], BEFORE) for a, b in self._pattern.orders()]
        if not reverses:
            return [("supporting", supports)]
        reverse = reverses[0]
        if len(fixed) > 1 or len(names) > 2:
            placed = " AND ".join(f"{self._placed(name)} <> []" for name in names)
            reverse = f"{placed}\n    AND (({') OR ('.join(reverses)}))"
        return [("supporting", supports), ("reverse", reverse)]


def _has_mixed_hits(allele: Allele, hits: Collection[DriverHit]) -> bool:
    """Whether a patient has the allele, and another hit of its gene."""
    people: tuple[set[Key], set[Key]] = (set(), set())
    for hit in (hit for hit in hits if hit.alteration == allele.gene):
        people[allele.holds(hit.protein, hit.variant)].add((hit.study, hit.patient))
    return not people[0].isdisjoint(people[1])
