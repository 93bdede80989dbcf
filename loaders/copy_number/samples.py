"""Which of a study's samples a caller's name, or a caller's file, stands for."""

import re
from collections import defaultdict
from pathlib import Path

from evotrail.loaders.clinical.attach import shortenings
from evotrail.model.study import Patient, Sample, Study

Found = tuple[Patient, Sample | None]

_TCGA_SAMPLE = re.compile(r"(tcga-\w\w-\w{4}-(\d\d))[a-z]?(-.*)?")
_NORMAL_WORD = re.compile(r"(n|normal|gl|germline|blood)\d?")
_SEPARATORS = re.compile(r"[-_. ]")
_CALLERS_WORDS = re.compile(
    r"([-_. ](segments?|segs?|segtab|subclones|copynumber|cncf|hisens|facets|ascat|battenberg|"
    r"titan|sequenza|smoothedsegs|purple|cnvkit|cnv|somatic|call|cns|txt|tsv|csv|xlsx|gz))+$",
    re.IGNORECASE,
)


def name_in_file(path: Path) -> str:
    return _CALLERS_WORDS.sub("", path.name)


def is_normal(name: str) -> bool:
    """TCGA numbers its normal tissues from 10."""
    barcode = _TCGA_SAMPLE.fullmatch(name.casefold())
    return bool(barcode and barcode[2] >= "10")


def _key(name: str) -> str:
    """Two aliquots of one TCGA sample are one sample."""
    barcode = _TCGA_SAMPLE.fullmatch(name.casefold().replace(".", "-"))
    return barcode[1] if barcode else _SEPARATORS.sub("-", name.casefold())


class SampleFinder:
    """A patient's id stands for its sample, if it has no more than one."""

    def __init__(self, study: Study) -> None:
        self._by_key: dict[str, list[Found]] = defaultdict(list)
        self._by_start: dict[str, list[Found]] = defaultdict(list)
        for patient in study.patients:
            for sample in patient.samples:
                for key in {_key(sample.id), _key(f"{patient.id}-{sample.id}")}:
                    self._by_key[key].append((patient, sample))
                for start in shortenings(_key(sample.id)):
                    self._by_start[start].append((patient, sample))
        # A longer name that holds only the patient's id may be that of another of its samples.
        self._in_longer_names = set(self._by_key)
        for patient in study.patients:
            samples: list[Found] = [(patient, sample) for sample in patient.samples]
            self._by_key.setdefault(_key(patient.id), samples or [(patient, None)])
            if not samples:
                self._in_longer_names.add(_key(patient.id))

    def has_exactly(self, name: str) -> bool:
        return _key(name) in self._by_key

    def by_name(self, name: str) -> list[Found]:
        """The equal one, or what extends it, or the longest that it holds as whole words."""
        key = _key(name)
        if key in self._by_key:
            return self._by_key[key]
        if key in self._by_start:
            return self._by_start[key]
        words = key.split("-")
        if _NORMAL_WORD.fullmatch(words[-1]):
            return []
        for size in range(len(words) - 1, 0, -1):
            parts = (
                "-".join(words[first : first + size]) for first in range(len(words) - size + 1)
            )
            # A bare number in the middle of a name is seldom a sample.
            held = [
                p
                for p in parts
                if p in self._in_longer_names and (key.startswith(p) or not p.isdigit())
            ]
            if held:
                return [found for part in dict.fromkeys(held) for found in self._by_key[part]]
        return []

    def by_file(self, path: Path) -> list[Found]:
        return self.by_name(name_in_file(path)) or self.by_name(path.absolute().parent.name)
