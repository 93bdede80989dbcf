"""A mutation table's read counts."""

import re

from evotrail.loaders.table import Table
from evotrail.loaders.values import count, fraction


class ReadColumns:
    """Each row's variant and reference reads, from any two of those, the depth and the VAF."""

    def __init__(self, table: Table) -> None:
        self._columns = [table[name] for name in ("alt", "ref", "depth", "vaf")]
        self._vaf_divisor = 1
        if "vaf" in table and not ("alt" in table and ("ref" in table or "depth" in table)):
            plain = (cell for cell in set(table["vaf"]) if re.fullmatch(r"\d+[.,]?\d*", cell))
            self._vaf_divisor = 100 if any(float(c.replace(",", ".")) > 1 for c in plain) else 1
        else:
            self._columns[3] = [""] * len(table.lines)

    def of_row(self, number: int) -> tuple[int | None, int | None]:
        """Both counts or neither. Portals write -1 for a count that is unknown."""
        alts, refs, depths, vafs = self._columns
        alt = count(alts[number], "t_alt_count") if alts[number] not in ("", "-1") else None
        ref = count(refs[number], "t_ref_count") if refs[number] not in ("", "-1") else None
        if alt is not None and ref is not None:
            return alt, ref
        depth = count(depths[number], "t_depth") if depths[number] != "-1" else None
        vaf = fraction(vafs[number], "the VAF")
        if vaf is not None:
            vaf /= 1 if vafs[number].endswith("%") else self._vaf_divisor
            if vaf > 1:
                raise ValueError(f"the VAF cannot be {vafs[number]}")
            if alt is None and depth is not None:
                alt = round(vaf * depth)
            elif alt and vaf and depth is None:
                depth = round(alt / vaf)
        if alt is None or depth is None:
            return None, None
        if depth < alt:
            raise ValueError(f"t_alt_count ({alt}) is above t_depth ({depth})")
        return alt, depth - alt
