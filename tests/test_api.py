"""The connection: its documentation, its notes, its threads, and methods as plug-ins."""

import ast
import inspect
import json
import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import evotrail
from evotrail import InputError
from evotrail.gene_sets import GeneSets
from evotrail.workflows import methods
from evotrail.workflows.database import LocalDatabase
from tests.conftest import cli
from tests.helpers import chain, table, tuples

ROOT = Path(__file__).parents[1]
FOLDERS = ("analytics", "api", "cli", "cypher", "explorer", "loaders", "model", "report", "server")
SOURCE = {
    path: ast.parse(path.read_text())
    for folder in FOLDERS
    for path in (ROOT / folder).rglob("*.py")
}
PUBLIC = [evotrail.connect] + [
    function
    for owner in (evotrail.Connection, LocalDatabase, GeneSets)
    for name, function in inspect.getmembers(owner, inspect.isfunction)
    if not name.startswith("_")
]


@pytest.fixture
def cohort(db, tmp_path):
    rows = [*chain("P1", *"ABC"), *chain("P2", *"ABC"), *chain("P3", *"AB")]
    db.load(table(tmp_path, *rows), "s")
    return db


@pytest.mark.parametrize("function", PUBLIC, ids=lambda function: function.__qualname__)
def test_every_parameter_is_documented(function):
    arguments = inspect.getdoc(function).partition("Args:\n")[2].partition("\n\n")[0]
    parameters = [name for name in inspect.signature(function).parameters if name != "self"]
    assert re.findall(r"(?m)^    (\w+): \S", arguments) == parameters


def test_the_connection_is_one_exported_class():
    assert type(evotrail.connect()).__mro__ == (evotrail.Connection, object)


def test_only_the_cypher_folder_names_queries():
    queries = {str(path.relative_to(ROOT / "cypher")) for path in ROOT.glob("cypher/**/*.cypher")}
    assert "studies/list.cypher" in queries
    for path, tree in SOURCE.items():
        if not path.is_relative_to(ROOT / "cypher"):
            texts = (node.value for node in ast.walk(tree) if isinstance(node, ast.Constant))
            assert queries.isdisjoint(f"{text}.cypher" for text in texts), path


def test_names_follow_the_glossary():
    nodes = [node for tree in SOURCE.values() for node in ast.walk(tree)]
    classes = Counter(node.name for node in nodes if isinstance(node, ast.ClassDef))
    assert [name for name, count in classes.items() if count > 1] == []
    names = {getattr(node, field, "") for node in nodes for field in ("id", "arg", "attr", "name")}
    names.remove("feedback_arc_set")  # igraph's name
    assert [name for name in names if name and {"own", "arc", "arcs"} & {*name.split("_")}] == []


def test_a_result_carries_its_notes_to_the_command_line_and_the_report(cohort, tmp_path):
    *_, note = notes = cohort.revolver("s", name="r").attrs["notes"]
    assert note.startswith("Stability was not estimated")
    assert cohort.show("r", "fits").attrs["notes"] == notes
    assert cohort.figure("clusters", run="r").notes == notes
    assert note in cli("show", "r").stderr
    cohort.report("r", out=tmp_path / "r.html")
    assert note in (tmp_path / "r.html").read_text()
    assert cohort.studies().attrs["notes"] == []


def test_threads_share_a_connection_and_no_notes(cohort, home, tmp_path):
    cohort.revolver("s", name="unstable")
    cohort.revolver("s", name="stable", jackknife=3)

    def work(number):
        shared.load(
            table(tmp_path, *chain(f"T{number}", "X", "Y"), name=f"{number}.tsv"), f"t{number}"
        )
        shared.figure("divergence", run="stable", out=tmp_path / f"{number}.svg")
        notes = shared.show("unstable" if number % 2 else "stable").attrs["notes"]
        return len(notes), shared.trajectory("A > B", studies="s")["supporting"][0]

    with evotrail.connect(home=home) as shared, ThreadPoolExecutor(8) as pool:
        assert list(pool.map(work, range(16))) == [(2, 3), (3, 3)] * 8
    assert cohort.trajectory("X > Y")["supporting"].iloc[-1] == 16
    assert (
        len({(tmp_path / f"{number}.svg").read_text().count("<text") for number in range(16)}) == 1
    )


def test_a_call_does_not_read_the_servers_log(cohort, home):
    log = home / "neo4j/console.log"
    aside = log.rename(log.with_suffix(".aside"))
    try:
        assert len(cohort.studies()) == 1
    finally:
        aside.rename(log)


def test_a_third_method_is_one_module_and_one_line(cohort, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setitem(methods.MODULES, "toy", "tests.toy_method")
        edges = cohort.run("toy", "s", name="r", settings={"most-orders": np.int64(2)})
        assert tuples(edges, "from", "to", "patients") == {("A", "B", 3), ("A", "C", 2)}
        assert len(cohort.to_networkx("r").edges) == 2
        assert cohort.run("toy", by="study", name="each", jobs=1)["recurs"].tolist() == [1, 1, 1]
        for run in ("r", "each"):
            cohort.report(run, out=tmp_path / "r.html")
            text = (tmp_path / "r.html").read_text()
            assert f"Toy run {run}" in text and "ASCETIC" not in text
        with pytest.raises(InputError, match="choose most_orders"):
            cohort.run("toy", "s", name="x", settings={"most": 1})
    with pytest.raises(InputError, match="method 'toy', which this evotrail lacks"):
        cohort.report("r", out=tmp_path / "r.html")
    cohort.drop(run="r")


def test_any_method_runs_by_its_name(cohort):
    cli("run", "revolver", "s", "--name", "r", "--setting", "restarts=3")
    assert cohort.revolver("s", name="r", restarts=3).equals(cohort.show("r"))
    refusal = cli("run", "revolver", "s", "--name", "x", "--setting", "alpha=high", check=False)
    assert "alpha" in refusal.stderr


def test_a_run_from_before_a_setting_has_its_default(cohort, tmp_path):
    cohort.revolver("s", name="r")
    parameters = cohort.runs()["parameters"][0]
    del parameters["alpha"]
    older = "MATCH (r:Run) SET r.parameters = $text, r.version = '0.0.1'"
    cohort.query(older, {"text": json.dumps(parameters)}, write=True)
    cohort.revolver("s", name="r", alpha=1)
    assert cohort.runs()["version"][0] == "0.0.1"
    with pytest.raises(InputError, match="different run"):
        cohort.revolver("s", name="r", alpha=2)
    cohort.report("r", out=tmp_path / "r.html")
    assert "α = 1," in (tmp_path / "r.html").read_text()
