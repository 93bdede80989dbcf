"""The gene and the effect of a VCF's allele, as VEP, SnpEff or PAVE annotate it."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from evotrail.loaders.effects import changes_protein, short_protein
from evotrail.loaders.options import LoadOptions
from evotrail.model.study import Variant


class Annotation(NamedTuple):
    gene: str
    effect: str
    protein: str
    is_main: bool = False  # of the gene's transcripts


class Annotations:
    def __init__(self, header: Any, options: LoadOptions) -> None:
        self._options = options
        described = {line.id: line.description or "" for line in header.get_lines("INFO")}
        self._vep_fields = described.get("CSQ", "").rpartition("Format: ")[2].strip().split("|")
        self._has_pave = "Gene, Transcript" in described.get("IMPACT", "")
        self.present = "SYMBOL" in self._vep_fields or "ANN" in described or self._has_pave

    def best(self, record: Any, allele: int) -> Annotation | None:
        """Each gene counts by its main transcript. Of several genes, a driver comes first."""
        by_gene: dict[str, Annotation] = {}
        for found in sorted(self._all(record, allele), key=lambda each: not each.is_main):
            if found.gene:
                by_gene.setdefault(found.gene, found._replace(protein=short_protein(found.protein)))

        def preference(found: Annotation) -> tuple[bool, bool]:
            name = self._options.symbols.name(found.gene)
            variant = Variant(name, effect=found.effect, protein=found.protein)
            return self._options.drivers.is_driver(variant), changes_protein(name, found.effect)

        return max(by_gene.values(), key=preference, default=None)

    def _all(self, record: Any, allele: int) -> Iterator[Annotation]:
        alleles = [alternate.serialize() for alternate in record.ALT]
        is_alone, written = len(alleles) == 1, alleles[allele]
        # VEP drops a first base that all the alleles share.
        shares_first = all(other[:1] == record.REF[:1] for other in alleles)
        trimmed = (written[1:] or "-") if shares_first else written
        for entry in _entries(record, "CSQ"):
            fields = dict(zip(self._vep_fields, entry.split("|"), strict=False))
            number = fields.get("ALLELE_NUM")
            if is_alone or (
                number == str(allele + 1) if number else fields.get("Allele") == trimmed
            ):
                is_main = fields.get("CANONICAL") == "YES" or bool(fields.get("PICK"))
                described = (fields.get(name, "") for name in ("SYMBOL", "Consequence", "HGVSp"))
                gene, effect, protein = described
                yield Annotation(gene, effect, protein or _vep_protein(fields), is_main)
        for entry in _entries(record, "ANN"):
            cells = [*entry.split("|"), *[""] * 11]
            if cells[0] == written or is_alone:
                # SnpEff lists a protein's contacts, which are no effect, before its transcripts.
                yield Annotation(cells[3], cells[1], cells[10], cells[5] == "transcript")
        if self._has_pave and len(impact := _entries(record, "IMPACT")) > 6:
            yield Annotation(impact[0], impact[2], impact[6])


def _entries(record: Any, name: str) -> list[str]:
    value = record.INFO.get(name) or []
    return [
        str(entry or "") for entry in (value if isinstance(value, list) else str(value).split(","))
    ]


def _vep_protein(fields: dict[str, str]) -> str:
    """Without its --hgvs, VEP gives only the position and the amino acids."""
    before, _, after = fields.get("Amino_acids", "").partition("/")
    position = fields.get("Protein_position", "").partition("/")[0]
    return f"p.{before}{position}{after}" if position.isdecimal() and after else ""
