"""What a variant's name says, such as `NPM1:p.W288Cfs*12`, or R's spelling `NPM1.p.W288Cfs.12`."""

import re

from evotrail.model.study import Variant

_GENE = re.compile(r"(.+?)(?:[._: ]+(?=[pc]\.|INS|DEL|chr)|[_: ]|[.-](?=ITD|TKD)|\.(?=\w{4})|$)")
_LOCUS = re.compile(r"(chr)?(\d+|[XY])[._:]\d{3}", re.IGNORECASE)
_INSERTION = re.compile(r"INS[._:]+(?:chr\w+[._:])?\d+")
_CODING_PLACE = re.compile(r"\d+(?:[.+-](\d+))?")
_SPLICE_SITE = 2  # bases into an intron


def variant_named(name: str) -> Variant:
    """R writes a dot for `:`, `*`, `+` and `-`, and adds `.1` to a name that it has seen before.

    >>> for name in ("NPM1.p.W288Cfs.12", "TET2.p.Q652.", "FLT3.p.N676K.1", "HLA.A.p.R7R"):
    ...     variant = variant_named(name)
    ...     print(variant.alteration, variant.protein, variant.effect or "-")
    NPM1 p.W288Cfs*12 -
    TET2 p.Q652* -
    FLT3 p.N676K -
    HLA-A p.R7R Silent
    """
    gene = _GENE.match(name)
    if gene is None or _LOCUS.match(name):
        return Variant(name, name)
    change = name[gene.end() :]
    variant = Variant(gene[1].replace(".", "-"), name)
    if change.startswith("p."):
        protein = re.sub(r"(?<=fs)\.|(?<=\d)\.(?=$|\.)", "*", change)
        variant.protein = re.sub(r"(?<=.{3})\.\d+$", "", protein)
        if re.fullmatch(r"p\.([A-Za-z]+)\d+(\1|=)", variant.protein):
            variant.effect = "Silent"
    elif change.startswith("c."):
        offsets = _CODING_PLACE.findall(re.split("[A-Za-z]", change[2:])[0])
        if offsets and all(int(offset[:9] or 0) > _SPLICE_SITE for offset in offsets):
            variant.effect = "Intron"
    return variant


def event_of(name: str) -> str:
    """A caller reports one long insertion under several lengths, which share this name.

    >>> event_of("FLT3_INS_chr13.28608286...CTTCCCCTT"), event_of("FLT3.p.D835Y")
    ('FLT3_INS_chr13.28608286', 'FLT3.p.D835Y')
    """
    insertion = _INSERTION.search(name)
    return name[: insertion.end()] if insertion else name
