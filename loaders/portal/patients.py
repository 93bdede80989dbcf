"""Joins a patient's calls into variants, with a value for each sample."""

from collections import defaultdict

from evotrail.loaders.effects import is_understood
from evotrail.loaders.options import LoadOptions
from evotrail.loaders.portal.assays import Assays
from evotrail.loaders.portal.calls import Call
from evotrail.model.alterations import Alteration, Kind
from evotrail.model.genome import USUAL_COPIES, usual_copies
from evotrail.model.study import Patient, Source, Study, Variant

_PURITY_COLUMNS = ["clinical_purity", "tumor_purity", "tumour_purity", "purity_absolute"]
_PURITY_COLUMNS += ["absolute_purity", "tumour_content", "tumor_content"]
_TWO_COUNTS = "mutations with two counts in one sample; the deeper is taken. See --column sample="


def add_variants(
    patient: Patient, calls: list[Call], assays: Assays, options: LoadOptions, study: Study
) -> None:
    def preferred(call: Call) -> tuple[object, ...]:
        """Of two isoforms' rows: a driver first, then the plain symbol, then the deeper."""
        name = options.symbols.name(call.written)
        driver = options.drivers.is_driver(Variant(name, call.variant, effect=call.effect))
        depth = (call.alt or 0) + (call.ref or 0)
        return not driver, name != call.written, -depth, str(call[:-1])

    rows = defaultdict(list)
    for call in calls:
        name = "" if _is_whole_id(call.variant) else options.symbols.name(call.written)
        unnamed = not call.variant and call.alt is not None  # nothing says that two rows are one
        line = call.line if unnamed and len(patient.samples) == 1 else 0
        rows[name, call.variant, line].append(call)

    patient.source = _source(calls)
    for same in rows.values():
        by_sample: dict[str, Call] = {}
        for call in sorted(same, key=preferred) if len(same) > 1 else same:
            if (kept := by_sample.setdefault(call.sample, call)) is not call:
                kind = Alteration.parse(options.symbols.name(call.written)).kind
                if (kept.alt, kept.ref) != (call.alt, call.ref):
                    study.note(_TWO_COUNTS, f"{call.sample}: {call.written}")
                study.leave_out(f"the same {kind} again", f"row {call.line}")
        variant = _variant(patient, by_sample, assays, options)
        if not any(call.is_called for call in by_sample.values()):
            for call in by_sample.values():
                study.leave_out("Mutation_Status is uncalled in every sample", f"row {call.line}")
            continue
        if _was_only_looked_for(variant, by_sample):
            for call in by_sample.values():
                study.leave_out("no read shows the substitution", f"row {call.line}")
            continue
        patient.variants.append(variant)
        if (
            not is_understood(variant.effect)
            and Alteration.parse(variant.alteration).kind is Kind.MUTATION
        ):
            study.note("effects not understood; their mutations are no drivers", variant.effect)
        elif not variant.driver and variant.alteration in options.drivers.alterations:
            study.note("mutations of listed genes that change no protein", variant.effect)


def _is_whole_id(variant_id: str) -> bool:
    """A locus, or a change on a named transcript, is one variant under any gene's name.

    A fusion's id, A::B, is shared by the variants of both partners.
    """
    return ":" in variant_id and "::" not in variant_id


def _source(calls: list[Call]) -> Source:
    if any(call.ccf is not None for call in calls):
        return "ccf"
    return "reads" if any(call.alt for call in calls) else "presence"


def _was_only_looked_for(variant: Variant, calls: dict[str, Call]) -> bool:
    """Force-calling gives such rows. An indel is spared: read counters often miss a real one."""
    unseen = all(call.alt == 0 and call.ref and not call.ccf for call in calls.values())
    return unseen and not variant.is_indel()


def _variant(
    patient: Patient, calls: dict[str, Call], assays: Assays, options: LoadOptions
) -> Variant:
    first = next(iter(calls.values()))
    name = options.symbols.name(first.written)
    variant = Variant(name, first.variant, effect=first.effect, protein=first.protein)
    variant.original = first.written if name != first.written else ""
    variant.driver = options.drivers.is_driver(variant)
    in_sample_order = [calls.get(sample.id) for sample in patient.samples]
    if len(in_sample_order) > 1:
        variant.seen_in = tuple(call.sample for call in in_sample_order if call)
    if any(call.alt is not None for call in calls.values()):
        variant.alt_reads = tuple((call.alt or 0) if call else 0 for call in in_sample_order)
        variant.ref_reads = tuple((call.ref or 0) if call else 0 for call in in_sample_order)
    if any(call.ccf is not None for call in calls.values()):
        variant.ccf = tuple(call.ccf if call else None for call in in_sample_order)
    if any(call.alleles[0] is not None for call in calls.values()):
        alleles = (call.alleles if call else (None, None) for call in in_sample_order)
        variant.major, variant.minor = zip(*alleles, strict=True)
    if variant.alt_reads or variant.ccf:
        variant.copies = (USUAL_COPIES,) * len(patient.samples)
        variant.unassayed_in = tuple(
            sample.id
            for sample in patient.samples
            if sample.id not in calls and not assays.could_show(sample.id, name)
        )
    return variant


def use_clinical(study: Study) -> None:
    """Takes what CCFs depend on from the clinical values: stated purity, and a man's one X."""
    stated = []
    for patient in study.patients:
        if patient.source != "reads":
            continue
        for sample in patient.samples:
            values = (patient.clinical if len(patient.samples) == 1 else {}) | sample.clinical
            purity = next((values[name] for name in _PURITY_COLUMNS if name in values), None)
            if isinstance(purity, int | float) and 0 < purity <= 100 and not sample.stated_purity:
                stated.append((sample, purity))
        if patient.sex() == "male":
            for variant in patient.variants:
                variant.copies = (usual_copies(variant.locus, "male"),) * len(variant.copies)
    for sample, purity in stated:
        sample.stated_purity = purity / 100 if purity > 1 else float(purity)
    known = (sample.stated_purity for patient in study.patients for sample in patient.samples)
    study.note("samples with a stated purity", count=sum(map(bool, known)))
