import signal
import subprocess
import time

import pytest

from evotrail import QueryError
from tests.conftest import COMMAND, cli, cli_json

ENDLESS = "UNWIND range(1, 100000) AS a UNWIND range(1, 1000000) AS b RETURN sum(a % b)"


@pytest.mark.parametrize(
    "cypher",
    [
        "CREATE (:Thing)",
        "MATCH (g:EvotrailGraph) SET g.format = 9",
        "CREATE INDEX FOR (n:Thing) ON (n.id)",
        "CREATE USER extra SET PASSWORD 'long-enough'",
        "CALL db.createLabel('Thing')",
    ],
)
def test_a_query_cannot_write(db, cypher):
    db.query("RETURN 1", write=True)
    with pytest.raises(QueryError):
        db.query(cypher)
    assert db.query("MATCH (n:Thing) RETURN n").empty


def test_a_query_writes_when_asked(db):
    db.query("CREATE (:Thing {id: $id})", {"id": 3}, write=True)
    db.query("CREATE INDEX thing FOR (n:Thing) ON (n.id)", write=True)
    assert "thing" in db.query("SHOW INDEXES")["name"].tolist()
    db.query("DROP INDEX thing", write=True)
    assert db.query("MATCH (n:Thing) RETURN n")["n"][0] == {"_labels": ["Thing"], "id": 3}


@pytest.mark.parametrize("write", [False, True])
def test_a_query_reads_no_file_and_reaches_no_web_server(db, tmp_path, web_server, write):
    (tmp_path / "private.csv").write_text("private\n")
    web_server.files["*"] = b"served\n"
    for url in ((tmp_path / "private.csv").as_uri(), f"{web_server.url}/rows.csv"):
        text = "LOAD CSV FROM $url AS row RETURN row"
        with pytest.raises(QueryError, match="LOAD CSV is refused"):
            db.query(text, {"url": url}, write=write)
        with pytest.raises(Exception, match=r"from_file_urls|blocked"):  # as for any other client
            db.to_py2neo().run(text, url=url).data()
    assert web_server.requests == []


def test_a_query_is_bounded(db):
    with pytest.raises(QueryError, match="time limit"):
        db.query(ENDLESS, timeout=0.2)
    with pytest.raises(QueryError, match="more than 10 rows"):
        db.query("UNWIND range(1, 1000000000) AS n RETURN n", max_rows=10)


def test_ctrl_c_ends_the_query_on_the_server(db):
    def running():
        return len(db.query(f"SHOW TRANSACTIONS WHERE currentQuery = '{ENDLESS}'"))

    command = subprocess.Popen([COMMAND, "query", ENDLESS], stderr=subprocess.PIPE, text=True)
    while not running():
        assert command.poll() is None
    command.send_signal(signal.SIGINT)
    assert "Traceback" not in command.communicate(timeout=30)[1]
    deadline = time.monotonic() + 30
    while running():
        assert time.monotonic() < deadline


def test_ctrl_c_spares_the_transactions_of_other_threads(db):
    graph = db._graph
    with graph.transaction("READ") as bystander:
        with pytest.raises(KeyboardInterrupt), graph.transaction("READ"):
            raise KeyboardInterrupt
        assert bystander.run("RETURN 1").single()[0] == 1
    assert db.query("RETURN 2").iloc[0, 0] == 2


def test_parameters_and_json_keep_types_and_precision(db):
    rows = cli_json(
        "query",
        "UNWIND [1, null] AS n RETURN n, 1.0 / 3 AS third, [0.0 / 0] AS nan, $a AS a, $b AS b",
        *("--param", "a=5", "--param", "b=TP53"),
    )
    rest = {"third": 1 / 3, "nan": [None], "a": 5, "b": "TP53"}
    assert rows == [{"n": 1, **rest}, {"n": None, **rest}]
    assert isinstance(rows[0]["n"], int)


def test_text_stays_text_in_a_spreadsheet(db):
    done = cli(
        "query", "UNWIND ['=1+1', '-2+3', '@a', '-8p', '+1q', -2] AS v RETURN v", "-o", "csv"
    )
    assert done.stdout.split() == ["v", "'=1+1", "'-2+3", "'@a", "-8p", "+1q", "-2"]
