"""What the flags in a MAF's FILTER column mean, and which rows they leave out."""

import re
from collections import Counter

from evotrail.loaders.columns import key_of
from evotrail.loaders.options import LoadOptions
from evotrail.model.study import Study


def _keys(*lines: str) -> frozenset[str]:
    return frozenset(key_of(flag) for line in lines for flag in line.split())


_NO_FLAG = _keys("PASS NA") | {""}
GERMLINE = _keys(
    "germline germline_risk alt_allele_in_normal",  # Mutect2
    "common_in_exac common_in_gnomAD common_variant",  # MC3, GDC and vcf2maf
    "non_homref_normal",  # DRAGEN
)
ARTEFACT = _keys(
    "oxog StrandBias broad_PoN_v2 gdc_pon",  # MC3 and GDC
    "base_qual clustered_events contamination duplicate FAIL fragment haplotype low_allele_frac",
    "map_qual multiallelic n_ratio normal_artifact orientation panel_of_normals position",
    "possible_numt numt_chimera numt_novel slippage strand_bias strict_strand weak_evidence",
    # Older versions of Mutect2, and DRAGEN.
    "artifact_in_normal base_quality fragment_length mapping_quality read_position str_contraction",
    "strand_artifact orientation_bias t_lod t_lod_fstar homologous_mapping_event triallelic_site",
    "LowEVS LowDepth HighDepth LowQual",  # Strelka2, and callers at large
)
# These speak of the sample, the aliquot or the region, and say nothing against the call.
DESCRIPTIVE = _keys(
    "wga native_wga_mix nonpreferredpair nonselectedaliquot BCR_Duplicate gapfiller",
    "contest badseq pcadontuse bitgt NonExonic ndp",
)


class RowFilter:
    """Decides on each row of one file, and counts what it kept."""

    def __init__(self, study: Study, options: LoadOptions) -> None:
        self._study, self._options = study, options
        self._rows: Counter[str] = Counter()  # those kept, by their FILTER
        self._reasons: dict[str, str] = {}

    def reason_to_leave_out(self, cell: str) -> str:
        """Empty if the row stays. A row with several marks counts under the first by alphabet."""
        if cell not in self._reasons:
            self._reasons[cell] = self._reason(_flags(cell))
        return self._reasons[cell]

    def count_as_kept(self, cell: str) -> None:
        self._rows[cell] += 1

    def report(self) -> None:
        unknown: Counter[str] = Counter()
        flagged = 0
        for cell, rows in self._rows.items():
            flags = _flags(cell)
            flagged += rows if flags else 0
            for flag in flags:
                if key_of(flag) not in GERMLINE | ARTEFACT | DESCRIPTIVE:
                    unknown[flag] += rows
        note = self._study.note
        note("rows kept although FILTER is not PASS", "--pass-only leaves them out", flagged)
        for flag, rows in sorted(unknown.items()):
            note("unknown FILTER flags, whose rows were kept", f"{flag[:80]} ({rows:,})", rows)

    def _reason(self, flags: list[str]) -> str:
        if self._options.keep_filtered or not flags:
            return ""
        if self._options.pass_only:
            return "FILTER is not PASS"
        for meaning, marks in (("germline", GERMLINE), ("an artefact", ARTEFACT)):
            for flag in flags:
                if key_of(flag) in marks:
                    return f"FILTER marks {meaning} ({flag})"
        return ""


def _flags(cell: str) -> list[str]:
    flags = {flag.strip().lower() for flag in re.split("[,;|]", cell)}
    return sorted(flag for flag in flags if key_of(flag) not in _NO_FLAG)
