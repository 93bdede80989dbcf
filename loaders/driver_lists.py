"""The list that says which alterations are drivers: the built-in one, or the user's."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from evotrail.loaders.columns import key_of
from evotrail.loaders.effects import changes_protein, short_protein
from evotrail.loaders.genes import GENE_HEADINGS, Symbols, alteration_name, built_in_genes, is_date
from evotrail.loaders.table import TableFile, read_table
from evotrail.loaders.text import numbered_lines
from evotrail.model.alterations import (
    GENE_SUFFIXES,
    REGION_SUFFIXES,
    SEGMENT_KINDS,
    Alteration,
    Kind,
)
from evotrail.model.errors import Faults, require
from evotrail.model.study import Variant, digest_of

_LIST_COLUMNS = {
    "variant": ["variant", "mutation_id", "HGVSp_Short", "protein change", "mutation"],
    "role": ["role", "role in cancer"],
}
_VARIANT = re.compile(r"p\..+|[A-Z]([a-z]{2})?\d{2,}\D.*|(chr)?(\d+|[XY]):.*|.*:.*:.*")


@dataclass
class DriverList:
    alterations: set[str] = field(default_factory=set)  # any protein-changing hit is a driver
    variants: dict[str, set[str]] = field(default_factory=dict)  # by gene; only these are
    given: bool = False  # by the user
    everything: bool = False
    file: Path | None = None

    def label(self) -> str:
        """Equal for equal lists."""
        if not self.given:
            return "default"
        digest = digest_of([self.alterations, self.variants])
        return "all" if self.everything else f"a list ({digest[:8]})"

    def is_driver(self, variant: Variant) -> bool:
        name = variant.alteration
        if self.everything or name in self.alterations:
            if changes_protein(name, variant.effect):
                return True
            return Alteration.parse(name).kind is not Kind.MUTATION
        if name not in self.variants:
            # The built-in list is one of genes, and says nothing against an arm event.
            return not self.given and Alteration.parse(name).kind in SEGMENT_KINDS
        return not self.variants[name].isdisjoint({_key(variant.variant), _key(variant.protein)})

    def could_call(self, name: str) -> bool:
        return self.everything or name in self.alterations or name in self.variants

    def gene_of(self, variant_id: str) -> str | None:
        """For tools whose mutation ids hold no symbol."""
        key = _key(variant_id)
        return next((gene for gene, listed in self.variants.items() if key in listed), None)

    def add(self, gene: str, role: str, fusion: bool) -> None:
        """A gene's mutations, and the copy-number changes that fit its role."""
        self.alterations.add(gene)
        kinds = {
            Kind.AMPLIFICATION: role != "suppressor",
            Kind.DELETION: role != "oncogene",
            Kind.FUSION: fusion,
        }
        self.alterations.update(
            alteration_name(gene, kind) for kind, wanted in kinds.items() if wanted
        )


def driver_list(source: str | Path | None, symbols: Symbols) -> DriverList:
    """The built-in list, or the user's file, or `all`."""
    built_in = DriverList()
    known = {}
    for symbol, role, fusion, old in built_in_genes():
        if not role:
            continue
        for name in (symbol, *old.split("|")):
            if name and symbols.name(name) == name:  # old symbols too, where names are kept
                built_in.add(name, role, bool(fusion))
                known[name] = role, bool(fusion)
    if source is None:
        return built_in
    drivers = DriverList(given=True, everything=source == "all")
    if drivers.everything:
        return drivers
    faults, drivers.file = Faults(), Path(source).expanduser()
    for line, written, variant, role in _entries(drivers.file):
        name = symbols.name(written)
        if is_date(name):
            faults.add(f"a spreadsheet turned a gene into the date {name}", source, line)
        elif variant:
            drivers.variants.setdefault(name, set()).add(_key(variant))
        elif Alteration.parse(name).kind is not Kind.MUTATION:
            drivers.alterations.update(symbols.names(written))
        else:
            usual_role, fuses = known.get(name, ("", True))
            drivers.add(name, _role(role) or usual_role, fuses)
    faults.refuse_if_any()
    require(drivers.alterations or drivers.variants, f"{source} lists no driver.")
    return drivers


def _entries(path: Path) -> Iterator[tuple[int, str, str, str]]:
    """Row, gene, variant and role: from a table, or from lines such as `KRAS G12D`."""
    headings = set(map(key_of, GENE_HEADINGS))
    file = TableFile(path)
    if any(headings & set(map(key_of, cells)) for rows in file.top_rows for cells in rows):
        table = read_table(file, {"gene": GENE_HEADINGS}, _LIST_COLUMNS)
        yield from (row for row in table.rows("gene", "variant", "role") if row[1])
        return
    for line, text in numbered_lines(path):
        words = [word.strip('"') for word in re.split(r"[\s,;]+", text.partition("#")[0]) if word]
        if len(words) == 2 and words[1].lower() in GENE_SUFFIXES | REGION_SUFFIXES:
            yield line, " ".join(words), "", ""
        elif len(words) == 2 and _VARIANT.fullmatch(words[1]):
            yield line, words[0], words[1], ""
        else:
            for gene, _, variant in (word.partition(":") for word in words):
                yield line, gene, variant, ""


def _role(text: str) -> str:
    suppressor = re.search("suppressor|tsg|both", text, re.IGNORECASE)
    oncogene = re.search("oncogene|both", text, re.IGNORECASE)
    if suppressor:
        return "both" if oncogene else "suppressor"
    return "oncogene" if oncogene else ""


def _key(variant: str) -> str:
    return short_protein(variant).casefold().removeprefix("p.").removeprefix("chr")
