"""Patients in whom a gene's hits are told apart by their alleles."""

from collections import Counter, defaultdict
from collections.abc import Collection

import msgspec

from evotrail.cypher.cohorts import read_closures
from evotrail.cypher.contents import read_documents
from evotrail.cypher.payload import closure_of
from evotrail.cypher.selection import read_hits
from evotrail.cypher.studies import find_study
from evotrail.cypher.transaction import Transaction
from evotrail.model.alterations import Alteration, Kind
from evotrail.model.errors import InputError, require
from evotrail.model.genome import Locus
from evotrail.model.levels import Allele, change_named
from evotrail.model.names import commonest
from evotrail.model.notes import Notes
from evotrail.model.readings import Measured, reading_as_text
from evotrail.model.relations import Closure, order_weights, relate
from evotrail.model.selection import Key, Related, Selection
from evotrail.model.stored import DriverHit
from evotrail.model.study import Patient, Study
from evotrail.model.timing import timings_as_text

FEWEST_CARRIERS = 5  # of a recurrent allele


def recurrent_alleles(tx: Transaction, selection: Selection, drivers: set[str]) -> list[Allele]:
    """Of the genes in which most carriers have one. Any other gene is better left whole."""
    genes = [name for name in drivers if Alteration.parse(name).kind is Kind.MUTATION]
    carriers: dict[str, dict[str, set[Key]]] = defaultdict(lambda: defaultdict(set))
    for hit in read_hits(tx, genes, selection):
        if hit.protein:
            carriers[hit.alteration][change_named(hit.protein)].add((hit.study, hit.patient))
    alleles = []
    for gene, by_change in sorted(carriers.items()):
        common = {c: keys for c, keys in by_change.items() if len(keys) >= FEWEST_CARRIERS}
        if 2 * len(set().union(*common.values())) > len(set().union(*by_change.values())):
            alleles += [Allele(gene, change) for change in sorted(common)]
    return alleles


class AlleleHits:
    """The selected patients' hits of some alleles' genes."""

    def __init__(
        self, tx: Transaction, selection: Selection, alleles: Collection[Allele], notes: Notes
    ) -> None:
        self._tx = tx
        self._of_gene = defaultdict(list)
        for allele in alleles:
            self._of_gene[allele.gene].append(allele)
        self.hits = read_hits(tx, self._of_gene, selection) if alleles else []
        self._names: dict[Key, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        for hit in self.hits:
            name = self.name_of(hit.alteration, hit.protein, hit.variant)
            self._names[hit.study, hit.patient][hit.alteration].add(name)
        self.unknown_in = {str(allele): self._check(allele, notes) for allele in alleles}

    def name_of(self, gene: str, protein: str, variant: str) -> str:
        """A hit's allele, or else its gene."""
        found = [str(a) for a in self._of_gene.get(gene, ()) if a.holds(protein, variant)]
        require(len(found) < 2, f"{' and '.join(found)} overlap; name one of them.")
        return found[0] if found else gene

    def _check(self, allele: Allele, notes: Notes) -> set[str]:
        """Returns the studies whose hits could not tell it from others."""
        hits = [hit for hit in self.hits if hit.alteration == allele.gene]
        telling = {hit.study for hit in hits if allele.could_tell(hit.protein, hit.variant)}
        unknown = {hit.study for hit in hits} - telling
        if hits and not any(allele.holds(hit.protein, hit.variant) for hit in hits):
            raise InputError(f"None of these patients has {allele}. {_commonest(hits)}")
        if unknown:
            what = "loci" if allele.is_locus else "protein changes"
            notes.warn(
                f"{', '.join(sorted(unknown))} gave no {what}, and so count as not assayed for "
                "such alleles."
            )
        return unknown

    def apply(self, patients: list[Related]) -> list[Related]:
        """Each allele takes its gene's place. The gene's other hits are left out."""
        mixed = [
            patient.key
            for patient in patients
            if any(len(names) > 1 for names in self._names.get(patient.key, {}).values())
        ]
        related_anew = self._relate_anew(mixed)
        changed = []
        for patient in patients:
            if patient.key in related_anew:
                patient = msgspec.structs.replace(patient, **related_anew[patient.key])
            else:
                names = self._names.get(patient.key, {})
                patient = patient.renamed({gene: min(found) for gene, found in names.items()})
            changed.append(patient.without(self._of_gene.keys()))
        return changed

    def _relate_anew(self, keys: list[Key]) -> dict[Key, dict[str, object]]:
        """The graph holds a gene's relations, which are those of its earliest hit."""
        found = {}
        for study in sorted({study for study, _ in keys}):
            members = [key for key in keys if key[0] == study]
            documents = read_documents(self._tx, study, [patient for _, patient in members])
            patients = msgspec.convert(documents, dict[str, Patient])
            kind = find_study(self._tx, study).cancer_type
            self._rename_hits(Study(list(patients.values()), cancer_type=kind))
            for stored in read_closures(self._tx, [study], (), members, keep_hypermutated=True):
                patient = patients[stored.patient]
                closure = closure_of(patient, study, stored.ancestry)
                found[study, patient.id] = _fields_of(patient, closure)
        return found

    def _rename_hits(self, study: Study) -> None:
        from evotrail.analytics.reads.confirm import confirm_again  # SciPy is slow to import

        def rename() -> None:
            for patient in study.patients:
                names = defaultdict(set)
                for hit in (hit for hit in patient.variants if hit.driver):
                    gene = hit.alteration
                    hit.alteration = self.name_of(gene, hit.protein, hit.variant)
                    names[gene].add(hit.alteration)
                patient.timings = {
                    min(names[gene]): timings
                    for gene, timings in patient.timings.items()
                    if len(names[gene]) == 1
                }

        confirm_again(study, rename)


def _fields_of(patient: Patient, closure: Closure) -> dict[str, object]:
    relations = relate(closure)[0]
    readings = [
        (
            name,
            reading_as_text(patient.readings.get(name, ())),
            timings_as_text(patient.timings[name]) if name in patient.timings else "",
        )
        for name in sorted({*patient.readings, *patient.timings})
    ]
    weights = order_weights(closure, relations.placed)
    measured = Measured(weights, patient.purity_weights, readings)
    return {"drivers": sorted(patient.drivers()), "relations": relations, "measured": measured}


def _commonest(hits: list[DriverHit]) -> str:
    if changes := Counter(change_named(hit.protein) for hit in hits if hit.protein):
        return f"Its gene's commonest alleles are {', '.join(commonest(changes, 8))}."
    loci = Counter(str(locus) for hit in hits if (locus := Locus.in_id(hit.variant)))
    if not loci:
        return "Their files gave neither protein changes nor loci."
    examples = ", ".join(f'"{hits[0].alteration} {locus}"' for locus in commonest(loci, 4))
    return f"Their files gave no protein changes. Name a locus in quotes, such as {examples}."
