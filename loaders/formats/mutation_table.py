"""A table of mutations under any headings. It is read as a MAF is."""

from dataclasses import replace

from evotrail.loaders import portal
from evotrail.loaders.portal.kinds import MUTATION_TABLE

FORMAT = replace(
    portal.FORMAT,
    names=("mutations",),
    shown_by=(MUTATION_TABLE,),
    other_kinds=(),
    outranks=("segments",),
    is_last_resort=True,
    name_in_summary=lambda _: None,
)
