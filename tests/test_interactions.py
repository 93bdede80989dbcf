"""Exclusive and co-occurring pairs, beyond what burden, cancer type and assay give."""

from itertools import combinations, product

import numpy as np
import pytest

from evotrail.analytics.interactions import interactions
from evotrail.model.cohorts import Case
from tests.helpers import write
from validation.interactions import NAMES, PANELS, cohort, finds


def test_the_expected_count_is_the_mean_over_all_cohorts_with_those_margins():
    drivers = ["AB", "AB", "C", "ACD", "D", "B"]
    carriers = sorted("".join(drivers))
    every = [
        rows
        for rows in product(*(combinations("ABCD", len(row)) for row in drivers))
        if sorted(name for row in rows for name in row) == carriers
    ]
    cases = [Case("s", f"P{n}", list(row), ["all"], [], []) for n, row in enumerate(drivers)]
    table = interactions(cases, {("s", "all"): list("ABCD")}, list("ABCD"), 0)
    assert len(table) == 6
    for first, second, expected in table[["first", "second", "expected"]].values:
        exact = np.mean([sum(first in row and second in row for row in rows) for rows in every])
        assert expected == pytest.approx(exact, abs=0.15)


@pytest.mark.parametrize("null", ["types and panels", "a gene that ignores burden"])
def test_burden_types_and_panels_seldom_give_a_pair(null):
    assert sum(finds(null, seed)["any pair"] for seed in range(8)) == 0


@pytest.mark.parametrize("kind", ["exclusive", "co-occurring"])
def test_a_planted_pair_is_found_whatever_the_row_order(kind):
    cases = cohort(kind, 0, 800)
    table = interactions(cases, PANELS, NAMES, 0)
    assert table.equals(interactions(cases[::-1], PANELS, NAMES, 0))
    assert table[table["fdr"] < 0.05][["kind", "status"]].values.tolist() == [[kind, "replicated"]]


def test_only_the_selected_and_assayed_patients_count(db, tmp_path):
    rows = [f"P{n} {n % 2} {1 - n % 2} {n // 2 % 2} {1 - n // 2 % 2}" for n in range(80)]
    matrix = write(tmp_path, "m.tsv", "id A B C D", *rows, "Q 1 NA 1 0")
    ages = write(tmp_path, "c.tsv", "id age", *(f"P{n} {n}" for n in range(80)), "Q 1")
    db.load(matrix, "s", clinical=ages)
    found = db.interactions(where="age < 60").set_index(["first", "second"])
    assert found.loc[("A", "B"), ["assayed", "both", "kind"]].tolist() == [60, 0, "exclusive"]
