"""Gene symbols, old and new."""

import re
from collections import defaultdict
from functools import cache, lru_cache
from importlib.resources import as_file, files
from pathlib import Path

from evotrail.loaders.table import read_table
from evotrail.model.alterations import DOUBLING_NAME, GENE_SUFFIXES, Alteration, Kind
from evotrail.model.chromosomes import arms_of
from evotrail.model.errors import require
from evotrail.model.study import digest_of

GENE_HEADINGS = ["symbol", "gene", "genes", "Hugo_Symbol", "gene symbol", "approved symbol"]
GENE_HEADINGS += ["gene name", "driver", "drivers", "alteration"]
_SYNONYM_COLUMNS = {
    "previous": ["prev_symbol", "previous symbols", "old_symbols"],
    "aliases": ["alias_symbol", "alias symbols", "synonyms"],
    "ensembl": ["ensembl_gene_id", "Ensembl ID"],
}
COPY_NUMBER_KINDS = (Kind.AMPLIFICATION, Kind.DELETION)
_COPY_NUMBER_WORDS = [word for word, kind in GENE_SUFFIXES.items() if kind in COPY_NUMBER_KINDS]
# EGFR_amp or EGFRamp; or amp(EGFR).
_EVENT = re.compile(
    rf"(.+?)[ _]?({'|'.join(GENE_SUFFIXES)})|({'|'.join(_COPY_NUMBER_WORDS)})\((.+)\)",
    re.IGNORECASE | re.ASCII,
)
# loss_3p, 3p_loss, del(3p) or -3p. A sign needs an arm, since -7 may be a mere number.
_ARM_WORDS = {"gain": Kind.GAIN, "amp": Kind.GAIN, "+": Kind.GAIN, "loh": Kind.LOH}
_ARM_WORDS |= {"loss": Kind.LOSS, "del": Kind.LOSS, "-": Kind.LOSS}
_REGION = r"(?:chr)?(?P<chromosome>2[0-2]|1[0-9]|[1-9]|X)(?P<arm>[pq])"
_ARM_EVENTS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?P<word>gain|loss|loh)[ _]?\(?{_REGION}?\)?",
        rf"{_REGION}?[ _](?P<word>gain|loss|loh)",
        rf"(?P<word>[-+]|amp|del)[ _]?\(?{_REGION}\)?",
        rf"{_REGION}[ _]?(?P<word>[-+]|amp|del)",
    )
]
_DATE = re.compile(
    r"\d{1,2}[-/. ](jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(-\d+)?|"
    r"(mar|sep|oct|dec)-\d\d|\d{4}-\d\d-\d\d.*|\d{1,2}/\d{1,2}/\d{2,4}",
    re.IGNORECASE,
)


@cache
def built_in_genes() -> list[tuple[str, str, str, str]]:
    """Symbol, role, whether its fusions are drivers, and old symbols."""
    with as_file(files(__package__).joinpath("cancer_genes.tsv")) as path:
        columns = ("symbol", "role", "fusion", "old_symbols")
        table = read_table(path, {name: [name] for name in columns})
    return [row[1:] for row in table.rows(*columns)]


@cache
def _cancer_genes() -> set[str]:
    return {symbol for symbol, role, *_ in built_in_genes() if role}


@lru_cache(maxsize=200_000)  # a copy-number matrix asks once for each call
def alteration_name(gene: str, kind: Kind) -> str:
    return str(Alteration(kind, gene))


def kind_by_suffix(name: str) -> Kind | None:
    """Unlike `Alteration.parse`, it also knows the kind after an odd symbol, such as IGH@."""
    _, space, suffix = name.rpartition(" ")
    return GENE_SUFFIXES.get(suffix) if space else None


def arm_events_named(written: str) -> list[str]:
    """One for an arm, and one for each arm of a whole chromosome.

    >>> arm_events_named("-3p"), arm_events_named("gain_7"), arm_events_named("TP53")
    (['3p loss'], ['7p gain', '7q gain'], [])
    """
    found = next(filter(None, (event.fullmatch(written) for event in _ARM_EVENTS)), None)
    if not found:
        return []
    chromosome, kind = found["chromosome"].upper(), _ARM_WORDS[found["word"].lower()]
    arms = [chromosome + found["arm"].lower()] if found["arm"] else arms_of(chromosome)
    return [str(Alteration(kind, region=arm)) for arm in arms]


def is_date(name: str) -> bool:
    """What a spreadsheet makes of symbols such as MARCH1 and SEPT9."""
    return bool(_DATE.fullmatch(name))


class Symbols:
    """Gives one alteration the same name in every study."""

    def __init__(self, table: Path | None = None, keep_names: bool = False) -> None:
        self._current: dict[str, str] = _read_symbols(table) if table else {}
        self._label = f"a table ({digest_of(self._current)[:8]})" if table else "default"
        for symbol, _, _, old in built_in_genes():
            self._current |= {name.upper(): symbol for name in (symbol, *old.split("|")) if name}
        self._keep_names = keep_names
        self.name, self.names = cache(self._name), cache(self._names)
        self.among = cache(self._among)

    def label(self) -> str:
        """Equal for equal tables."""
        return self._label

    def knows(self, gene: str) -> bool:
        return gene.upper() in self._current

    def _among(self, cell: str) -> str:
        """The one gene that a cell stands for, as in `TP53;WRAP53` or `KRAS(NM_004985:exon2)`."""
        if cell.isalnum() or self.knows(cell) or self.name(cell) != cell:
            return cell
        genes = re.findall(r"[^;,|&\s][^;,|&]*", re.sub(r"(?<=\w)\s*\(.*?(\)|$)", "", cell))
        listed = (gene for gene in map(str.strip, genes) if self.name(gene) in _cancer_genes())
        return next(listed, genes[0].strip() if genes else cell)

    def _names(self, written: str) -> list[str]:
        """Two for the gain or loss of a whole chromosome."""
        return (not self._keep_names and arm_events_named(written)) or [self.name(written)]

    def _name(self, written: str) -> str:
        if self._keep_names:
            return written
        if len(arms := arm_events_named(written)) == 1:
            return arms[0]
        if written.upper() == DOUBLING_NAME:
            return DOUBLING_NAME
        if not self.knows(written) and (event := _EVENT.fullmatch(written)):
            gene, suffix = event[1] or event[4], event[2] or event[3]
            plainly_a_gene = event[1] and gene.isupper() and gene.isalnum() and suffix.islower()
            if self.knows(gene) or (plainly_a_gene and gene[0].isalpha() and len(gene) > 2):
                symbol = self._current.get(gene.upper(), gene)
                return alteration_name(symbol, GENE_SUFFIXES[suffix.lower()])
        return self._current.get(written.upper(), written)


def _read_symbols(path: Path) -> dict[str, str]:
    """A synonym counts only if it is no gene's approved symbol, and names one gene."""
    table = read_table(path, {"symbol": GENE_HEADINGS}, _SYNONYM_COLUMNS)
    require(len(table.columns) > 1, f"{path} has no column prev_symbol, alias_symbol or synonyms.")
    current: dict[str, str] = {}
    for column in ("ensembl", "aliases", "previous"):  # a previous symbol outranks an alias
        genes = defaultdict(set)
        for _, symbol, names in table.rows("symbol", column):
            for name in filter(None, re.split(r"[|,\s]+", names.upper())):
                genes[name].add(symbol)
        current = {name: symbol for name, symbol in current.items() if name not in genes}
        current |= {name: symbols.pop() for name, symbols in genes.items() if len(symbols) == 1}
    return current | {symbol.upper(): symbol for symbol in sorted(table["symbol"])}
