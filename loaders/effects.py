"""What callers' words say a mutation does to its protein."""

import re
from functools import lru_cache

from evotrail.loaders.columns import key_of

# The words of MAFs, Sequence Ontology, ANNOVAR, old SnpEff, COSMIC and the Sanger pipelines.
_CHANGING = re.compile(
    r"missense|nonsense(?!mediated)|frameshift|inframe|splice(site)?(donor|acceptor)(?!5|region)|"
    r"splicesite(?!region)|^(ess(ential)?)?splic(e|ing)(mutation|variant)?$|^exonic|nonstop|"
    r"translationstart|stop(gain|los)|startlos|nonsyn|denovostart|startcodon|initiatorcodon|"
    r"proteinaltering|truncat|codon(change|insertion|deletion)|transcriptablation|exon(loss|deleted)|"
    r"^(indel|insertion|deletion|itd|complexsub)$|nonstopextension"
)
_HARMLESS = re.compile(
    r"silent|synonym|intron|utr|flank|stream|igr|intergenic|intragenic|rna|noncoding|ncexon|"
    r"retained|splice|regulatory|tfbinding|promoter|targetedregion|nmdtranscript|exonvariant|"
    r"codingsequence|^none$"
)
_AMINO_ACIDS = dict(
    zip(
        re.findall("...", "AlaArgAsnAspCysGlnGluGlyHisIleLeuLysMetPheProSerThrTrpTyrValTer"),
        "ARNDCQEGHILKMFPSTWYV*",
        strict=True,
    )
)
_THREE_LETTERS = re.compile("|".join(_AMINO_ACIDS))
_IN_AN_ID = re.compile(
    r"(?<![A-Za-z0-9])(?:p\.\(?)?([A-Z](?:[a-z]{2})?\d+(?:[A-Z*=_?]|fs|del|dup)[\w*=?]*)"
)


def changes_protein(gene: str, effect: str) -> bool:
    """An effect that is not stated may. TERT's drivers lie in its promoter."""
    in_promoter = key_of(effect) in ("5flank", "upstreamgenevariant", "upstream", "promoter")
    return not effect or (gene == "TERT" and in_promoter) or _is_changing(effect)


@lru_cache(maxsize=4_096)
def is_understood(effect: str) -> bool:
    return not effect or _is_changing(effect) or bool(_HARMLESS.search(key_of(effect)))


@lru_cache(maxsize=4_096)
def _is_changing(effect: str) -> bool:
    return any(_CHANGING.search(key_of(term)) for term in re.split("[&,;+|]", effect))


def short_protein(change: str) -> str:
    """In one-letter codes, without its transcript.

    >>> short_protein("ENSP256078.4:p.Gly12Asp"), short_protein("TP53:NM_546:c.G524A:p.R175H,x")
    ('p.G12D', 'p.R175H')
    """
    if found := re.search(r":(p\.[^,;]+)", change):
        change = found[1]
    change = re.sub(r"^p\.\((.*)\)$", r"p.\1", change).replace("%3D", "=")
    return _THREE_LETTERS.sub(lambda code: _AMINO_ACIDS[code[0]], change)


def protein_in(mutation_id: str, gene: str) -> str:
    """
    >>> protein_in("PTEN.R130Q", "PTEN"), protein_in("NPM1:p.L287fs", "NPM1")
    ('p.R130Q', 'p.L287fs')
    """
    found = _IN_AN_ID.search(mutation_id.partition(gene)[2])
    return short_protein(f"p.{found[1]}") if found else ""
