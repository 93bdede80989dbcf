"""Alterations and loci are parsed and printed once."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evotrail.model.alterations import Alteration
from evotrail.model.genome import Locus, usual_copies

WORDS = ["TP53", "WGD", "chr8q", "3p", "Xq28", "amp", "del", "fusion", "loss", "loh", "-8p", ""]


@pytest.mark.parametrize(
    "name, kind, gene, region",
    [
        ("TP53", "mutation", "TP53", None),
        ("XPO1", "mutation", "XPO1", None),
        ("CHRM3", "mutation", "CHRM3", None),
        ("C11orf30 amp", "amplification", "C11orf30", None),
        ("ALK fusion", "fusion", "ALK", None),
        ("WGD", "doubling", None, None),
        ("17p loh", "loh", None, "17p"),
        ("11q13.3 gain", "gain", None, "11q13.3"),
        ("chr8q", "other", None, None),
        ("chr8q amp", "other", None, None),
        ("amp(11q13.3)", "other", None, None),
    ],
)
def test_what_a_name_means(name, kind, gene, region):
    assert Alteration.parse(name)[:3] == (kind, gene, region)


@settings(derandomize=True, database=None, deadline=None, max_examples=500)
@given(st.lists(st.sampled_from(WORDS), max_size=3).map(" ".join) | st.text(max_size=12))
def test_an_alteration_prints_as_it_was_written(name):
    assert str(Alteration.parse(name)) == name


@pytest.mark.parametrize(
    "locus", [Locus("7", 55259515, "T", "G"), Locus("X", 12), Locus("MT", 73, "-", "AG")]
)
def test_a_locus_reads_back(locus):
    assert Locus.in_id(str(locus)) == locus


def test_a_man_has_one_x():
    ids = ["X:1000:A>C", "7:1000:A>C", "p.R132H", "ALK::EML4"]
    assert [usual_copies(Locus.in_id(text), "male") for text in ids] == [1, 2, 2, 2]
