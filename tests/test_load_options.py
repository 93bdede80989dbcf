"""No option of `load` is ignored, and a study's patients are all built alike."""

import json

import pytest

from evotrail import InputError
from tests.helpers import chain, table, tuples, write


@pytest.fixture
def files(tmp_path):
    return (
        table(tmp_path, *chain("P1", "OLDNAME", "B"), name="first.tsv"),
        table(tmp_path, *chain("P2", "OLDNAME", "B"), name="second.tsv"),
        write(tmp_path, "hgnc.tsv", "symbol prev_symbol", "NEWNAME OLDNAME"),
    )


def forget_symbols(db):
    """As a study that was loaded before the option was recorded."""
    options = json.loads(db.query("MATCH (s:Study) RETURN s.options").iloc[0, 0])
    del options["symbols"]
    db.query("MATCH (s:Study) SET s.options = $text", {"text": json.dumps(options)}, write=True)


@pytest.mark.parametrize("recorded", [True, False])
@pytest.mark.parametrize("had_table", [True, False])
def test_appending_never_gives_a_gene_two_names(db, files, had_table, recorded):
    first, second, symbols = files
    same, other = (symbols, None) if had_table else (None, symbols)
    db.load(first, "s", symbols=same)
    if not recorded:
        forget_symbols(db)
    with pytest.raises(InputError, match="--symbols"):
        db.load(second, "s", symbols=other, append=True)
    db.load(second, "s", symbols=same, append=True)
    orders = db.query("MATCH (p)-[:HAS_ORDER]->(o) RETURN o.before, count(p)")
    assert tuples(orders) == {("NEWNAME" if had_table else "OLDNAME", 2)}


def test_an_export_refuses_options_that_it_was_not_built_with(db, files, tmp_path):
    export = tmp_path / "s.json"
    db.load(files[0], "s", tree_score="pigeonhole")
    db.export(study="s", out=export)
    for option in (
        {"drivers": "all"},
        {"tree_score": "nonsense"},
        {"tree_score": "likelihood"},
        {"max_trees": 5},
        {"min_clone_size": 2},
        {"symbols": files[2]},
        {"keep_names": True},
        {"pass_only": True},
        {"panels": "exome"},
    ):
        (name,) = option
        with pytest.raises(InputError, match="--" + name.replace("_", "-").removesuffix("s")):
            db.load(export, "copy", **option)
    assert "stored" in db.load(export, "copy", tree_score="pigeonhole")["detail"][0]


def test_a_table_that_renamed_nothing_is_accepted_where_it_was_not_recorded(db, files, tmp_path):
    db.load(table(tmp_path, *chain("P0", "NEWNAME", "B")), "s", symbols=files[2])
    forget_symbols(db)
    db.load(files[1], "s", symbols=files[2], append=True)
    assert tuples(db.query("MATCH (p)-[:HAS_ORDER]->(o) RETURN o.before, count(p)")) == {
        ("NEWNAME", 2)
    }
