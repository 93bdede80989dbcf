"""Gives a study's samples their segments and their purity."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple, TypeVar

from evotrail.loaders.copy_number.builds import builds_of_mutations, builds_shown
from evotrail.loaders.copy_number.purity import StatedPurity
from evotrail.loaders.copy_number.samples import SampleFinder, is_normal, name_in_file
from evotrail.loaders.copy_number.segments import Profile
from evotrail.model.errors import Faults, InputError, require
from evotrail.model.study import Patient, Sample, Study

Entry = TypeVar("Entry", Profile, StatedPurity)
_DETAIL = ("log ratios, which time nothing", "total copies, which time nothing", "both alleles")


class CopyNumbers(NamedTuple):
    profiles: list[Profile]
    purities: list[StatedPurity]


def attach_copy_numbers(study: Study, given: CopyNumbers) -> None:
    """A table of purity outranks the segments' own, which outranks a clinical one."""
    faults, taken = Faults(), []
    from_table: dict[int, float] = {}
    for sample, stated in _by_sample(study, given.purities, "purities"):
        values = sorted({each.purity for each in stated if each.purity})
        if values and values[-1] - values[0] > 0.01:
            problem = f"it has two purities, {values[0]:g} and {values[-1]:g}"
            faults.add(problem, stated[-1].file, patient=sample.id)
        sample.stated_purity = values[0] if values else sample.stated_purity
        sample.doubled = next((e.doubled for e in stated if e.doubled is not None), sample.doubled)
        study.note("samples with a purity from a caller's file", count=bool(values))
        if values:
            from_table[id(sample)] = values[0]
    for sample, profiles in _by_sample(study, given.profiles, "segments"):
        purity = from_table.get(id(sample))
        best, *others = sorted(profiles, key=partial(_preference, purity))
        for other in others:
            is_as_good = _preference(purity, other) == _preference(purity, best)
            if is_as_good and other.file != best.file and other.segments != best.segments:
                problem = f"{best.file.name} and {other.file.name} are both its segments; keep one"
                faults.add(problem, other.file, patient=sample.id)
            study.note("segments not used, as the sample has another fit", _label(other))
        sample.segments = best.segments
        sample.stated_purity = purity or best.purity or sample.stated_purity
        study.note(f"samples with segments of {_DETAIL[best.detail()]}")
        study.note("segments", count=len(best.segments))
        taken.append(best)
    faults.refuse_if_any()
    if taken:
        _require_one_build(study, taken)
        for sample in (sample for patient in study.patients for sample in patient.samples):
            if not sample.segments:
                study.note("samples with no segments", sample.id)
            elif not sample.stated_purity:
                study.note("samples with segments and no purity; their VAFs estimate it", sample.id)


def _preference(stated_purity: float | None, profile: Profile) -> tuple[int, float, int]:
    """The least is taken: with both alleles, nearest to the stated purity or else the purest."""
    distance = abs((profile.purity or 0) - (stated_purity or 1))
    return -profile.detail(), distance, len(profile.segments) if profile.purity else 0


def _label(entry: Profile | StatedPurity) -> str:
    return entry.sample or entry.file.name


def _by_sample(
    study: Study, entries: Sequence[Entry], what: str
) -> Iterator[tuple[Sample, list[Entry]]]:
    if not entries:
        return
    finder = SampleFinder(study)
    everyone = [(patient, sample) for patient in study.patients for sample in patient.samples]
    matched: dict[tuple[str, str], list[Entry]] = defaultdict(list)
    samples: dict[tuple[str, str], Sample] = {}
    for entry in entries:
        found = finder.by_name(entry.sample) if entry.sample else finder.by_file(entry.file)
        if not (found or entry.sample) and len(everyone) == len(entries) == 1:
            found = list(everyone)
        if is_normal(entry.sample):
            study.note(f"{what} left out: they are of normal tissue", _label(entry))
        elif len(found) == 1:
            patient, sample = found[0]
            sample = sample or _only_sample(patient)
            samples[patient.id, sample.id] = sample
            matched[patient.id, sample.id].append(entry)
        elif found:
            study.note(f"{what} left out: their name fits several samples", _label(entry))
        else:
            study.note(f"{what} left out: no such sample in the study", _label(entry))
    if not matched:
        theirs = entries[0].sample or name_in_file(entries[0].file)
        ours = everyone[0][1].id if everyone else study.patients[0].id
        raise InputError(
            f"No sample of the {what} is one of the study's: {entries[0].file} has {theirs!r}, and "
            f"the study has {ours!r}."
        )
    for key in sorted(matched):
        yield samples[key], _best_named(study, finder, matched[key], samples[key], what)


def _best_named(
    study: Study, finder: SampleFinder, entries: list[Entry], sample: Sample, what: str
) -> list[Entry]:
    """The sample's very name outranks a likeness. Two likenesses in a table are two samples."""
    exact = [e for e in entries if finder.has_exactly(e.sample or name_in_file(e.file))]
    for entry in entries:
        if not exact:
            study.note(f"{what} matched by part of their name", f"{_label(entry)} to {sample.id}")
        elif not any(entry is other for other in exact):
            study.note(f"{what} left out: no such sample in the study", _label(entry))
    names = sorted({entry.sample for entry in entries if entry.file == entries[0].file})
    if not exact and len(names) > 1:
        raise InputError(
            f"{entries[0].file}: {names[0]} and {names[1]} could both be the study's sample "
            f"{sample.id}. Give the right one that name."
        )
    return exact or entries


def _only_sample(patient: Patient) -> Sample:
    if not patient.samples:
        patient.samples.append(Sample(patient.id))
    return patient.samples[0]


def _require_one_build(study: Study, profiles: list[Profile]) -> None:
    """Positions that show both builds at once are made up or older, and say nothing."""
    witnesses: dict[str, str] = {}
    variants = (variant for patient in study.patients for variant in patient.variants)
    of_mutations = set() if study.builds else builds_of_mutations(variants)
    for build in study.builds or (of_mutations if len(of_mutations) == 1 else ()):
        witnesses[build] = "the mutations"
    for profile in profiles:
        shown = builds_shown((segment.chromosome, segment.end) for segment in profile.segments)
        for build in profile.builds or (shown if len(shown) == 1 else ()):
            witnesses.setdefault(build, f"the segments of {_label(profile)} in {profile.file}")
    both = ", and ".join(f"{who} are on {build}" for build, who in sorted(witnesses.items()))
    require(
        len(witnesses) < 2,
        f"The genome builds differ: {both}. Lift one over, or load with --skip-segments.",
    )
