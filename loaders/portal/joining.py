"""Joins the files of mutations, and tells whose samples of one name are."""

import re
from collections import defaultdict
from typing import NamedTuple

from evotrail.loaders.columns import key_of
from evotrail.loaders.portal.calls import Call
from evotrail.model.study import Sample, Study

# Names that anyone's sample may have.
_GENERIC = re.compile(
    r"([trsm]|sample|tumou?r|region|primary|met|metastasis|relapse|dx|diagnosis)\d{0,2}"
)


class MutationFile(NamedTuple):
    name: str  # less the words that tools add
    calls: list[Call]
    samples: dict[str, Sample]

    def patient_of(self) -> dict[str, str]:
        """By sample, where the file says."""
        return {call.sample: call.patient for call in self.calls if call.patient}

    def renamed(self, names: dict[str, tuple[str, str]]) -> "MutationFile":
        """`names` has the new name and the patient of some samples."""
        if not names:
            return self
        calls = [
            call._replace(sample=new[0], patient=new[1])
            if (new := names.get(call.sample))
            else call
            for call in self.calls
        ]
        for old, (name, _) in names.items():
            self.samples[old].id = name
        return MutationFile(self.name, calls, {s.id: s for s in self.samples.values()})


def joined(files: list[MutationFile], study: Study) -> tuple[list[Call], dict[str, Sample]]:
    calls: list[Call] = []
    sequenced: dict[str, Sample] = {}
    for file in _apart_by_owner(_named_alike(files)) if len(files) > 1 else files:
        for sample in sorted(file.samples.keys() & sequenced.keys()):
            study.note("samples that are in several files, and were joined", sample)
        calls += file.calls
        sequenced |= file.samples
    return calls, sequenced


def _named_alike(files: list[MutationFile]) -> list[MutationFile]:
    """Of two callers' files of one tumour, one may state its name and the other not."""
    stated: dict[str, set[str]] = defaultdict(set)
    for file in files:
        stated[file.name] |= file.samples.keys() - {file.name}
    return [
        file.renamed({file.name: (min(stated[file.name]), "")})
        if list(file.samples) == [file.name] and len(stated[file.name]) == 1
        else file
        for file in files
    ]


def _apart_by_owner(files: list[MutationFile]) -> list[MutationFile]:
    """R1 of one patient, or of one file, is not the R1 of another."""
    owners_by_file = []
    all_owners = defaultdict(set)
    for file in files:
        generic = {name: file.name for name in file.samples if _GENERIC.fullmatch(key_of(name))}
        owners_by_file.append(generic | file.patient_of())
        for sample, owner in owners_by_file[-1].items():
            all_owners[sample].add(owner)
    return [
        file.renamed({s: (f"{o}_{s}", o) for s, o in owners.items() if len(all_owners[s]) > 1})
        for file, owners in zip(files, owners_by_file, strict=True)
    ]
