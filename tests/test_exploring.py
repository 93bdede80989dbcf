"""The shell and Neo4j Browser."""

import json

import pexpect

from evotrail.workflows.shell import split_statements
from tests.conftest import COMMAND, cli, cli_json
from tests.helpers import chain, table
from tests.test_query import ENDLESS


def test_a_semicolon_in_a_string_or_comment_ends_nothing():
    text = "RETURN 'a;\\'', `b;` // c; don't\n; RETURN \";\" ;; RETURN 'open;"
    assert split_statements(text) == (
        ["RETURN 'a;\\'', `b;` // c; don't", 'RETURN ";"'],
        "RETURN 'open;",
    )


def test_the_shell_reads_standard_input(db):
    done = cli("shell", "-o", "json", stdin="RETURN 1\n AS a;\nRETURN 2 AS b")
    assert list(map(json.loads, done.stdout.splitlines())) == [[{"a": 1}], [{"b": 2}]]
    assert "read-only" in cli("shell", stdin="CREATE (n);", check=False).stderr


def test_the_prompt_completes_remembers_and_cancels(db, tmp_path, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("PROMPT_TOOLKIT_NO_CPR", "1")
    db.load(table(tmp_path, *chain("P", "PIK3CA", "B")), "s")

    def running():
        return len(db.query(f"SHOW TRANSACTIONS WHERE currentQuery = '{ENDLESS}'"))

    with pexpect.spawn(COMMAND, ["shell", "-o", "json"], timeout=60, encoding="utf-8") as shell:
        for keys, seen in [
            ("", "cypher>"),
            ("MATCH (a:Altera\t", "tion"),
            (" {name: 'PIK3\t", "CA"),
            ("'})\rRETURN a.kind AS k;\r", '"k": "mutation"'),
            ("", "cypher>"),
            ("\x1b[A", "kind"),
            ("\r", '"k": "mutation"'),
            ("", "cypher>"),
        ]:
            shell.send(keys)
            shell.expect_exact(seen)
        shell.send(f"{ENDLESS};\r")
        while not running():
            assert shell.isalive()
        shell.sendintr()
        shell.expect_exact("Cancelled")
        shell.expect_exact("cypher>")
        shell.send("RETURN 6 * 7 AS n;\r")
        shell.expect_exact('"n": 42')
        shell.expect_exact("cypher>")
        shell.sendeof()
        shell.expect(pexpect.EOF)
    assert any(not running() for _ in range(3000))


def test_neo4j_browser_runs_a_query_and_makes_no_outside_request(db, tmp_path, page):
    db.load(table(tmp_path, *chain("someone", "A")), "s")
    (access,) = cli_json("browse", "--no-open")
    page.goto(access["url"])
    page.get_by_test_id("password").fill(access["password"])
    page.get_by_test_id("connect").click()
    page.get_by_text("You are connected").first.wait_for()
    page.locator(".monaco-editor").first.click()
    page.keyboard.insert_text("MATCH (p:Patient) RETURN toUpper(p.id)")
    page.get_by_test_id("editor-Run").click()
    page.get_by_text('"SOMEONE"').first.wait_for()
    assert page.outside == []
