"""A separate table of the CCFs of a MAF's mutations."""

from evotrail.loaders.file_kinds import FileKind
from evotrail.loaders.options import LoadOptions
from evotrail.loaders.plugins import AddsTo, Attachment
from evotrail.loaders.portal import maf, maf_columns
from evotrail.loaders.portal.calls import Call
from evotrail.loaders.table import read_table
from evotrail.loaders.values import fraction
from evotrail.model.errors import Faults, InputError
from evotrail.model.genome import Locus
from evotrail.model.study import Study

_COLUMNS = {"sample": ["Tumor_Sample_Barcode", "Sample_ID"], **maf_columns.PLACE, "ccf": ["CCF"]}
CCF_TABLE = FileKind("ccf-table", columns=[_COLUMNS], outranks=("phyclone",))

# A sample, and a locus without its alleles. A call with no locus goes by its id.
_Key = tuple[str, Locus | str]


class CcfAttachment(Attachment):
    """The reader applies it, as CCFs decide which calls become variants."""

    option = "--ccf"
    adds_to = AddsTo.CALLS
    goes_with = "a MAF"
    file_kinds = (CCF_TABLE,)

    @staticmethod
    def is_given(options: LoadOptions) -> bool:
        return options.ccf is not None

    def with_ccfs(self, calls: list[Call], study: Study) -> list[Call]:
        path = self.options.ccf or self.files.optional(CCF_TABLE)
        if path is None:
            return calls
        table = read_table(path, _COLUMNS, {"patient": maf_columns.PATIENT})
        samples = {call.sample for call in calls}
        faults = Faults()
        ccfs: dict[_Key, float | None] = {}
        for line, sample, chromosome, start, ccf, patient in table.rows(*_COLUMNS, "patient"):
            sample = sample if sample in samples else f"{patient}_{sample}".lstrip("_")
            try:
                ccfs[sample, maf.locus_of(chromosome, start) or ""] = fraction(ccf, "CCF")
            except ValueError as error:
                faults.add(str(error), path, line, sample)
        places = {variant: _place(variant) for variant in {call.variant for call in calls}}
        keys = [(call.sample, places[call.variant]) for call in calls]
        calls = [call._replace(ccf=ccfs.get(key)) for call, key in zip(calls, keys, strict=True)]
        calls = maf.as_fractions(calls, path, study, faults)
        faults.refuse_if_any()
        if ccfs.keys().isdisjoint(keys):
            raise InputError(
                f"No row of {path} matches the MAF: it has {_example(list(ccfs))}, "
                f"and the MAF has {_example(keys)}."
            )
        study.note("CCF rows left out: no such mutation", count=len(ccfs.keys() - set(keys)))
        return calls


def _place(variant_id: str) -> Locus | str:
    locus = Locus.in_id(variant_id)
    return Locus(locus.chromosome, locus.position) if locus else variant_id


def _example(keys: list[_Key]) -> str:
    if not keys:
        return "no rows"
    sample, place = keys[0]
    return str((sample, str(place)))


ATTACHMENT = CcfAttachment
