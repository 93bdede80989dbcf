import inspect
import re
import shlex
import subprocess
import sys
from operator import attrgetter

import pytest
import typer

import evotrail
from evotrail.cli import app
from tests.conftest import cli, cli_json
from tests.helpers import chain, table

ONLY_ON_THE_COMMAND_LINE = {"output", "yes"}


def commands():
    for name, command in typer.main.get_command(app).commands.items():
        below = getattr(command, "commands", None)
        yield from ((f"{name}.{n}", c) for n, c in (below or {}).items())
        if not below or command.invoke_without_command:
            yield name, command


@pytest.mark.parametrize("name, command", list(commands()), ids=lambda x: str(x)[:12])
def test_each_command_is_a_method_with_the_same_options(name, command):
    method = inspect.signature(attrgetter(name)(evotrail.connect())).parameters
    options = {p.name: p for p in command.params if p.name not in ONLY_ON_THE_COMMAND_LINE}
    if "studies" in options:
        options.pop("study", None)  # the same, as an option
    assert set(options) == set(method) - {"show"}  # how the shell prints
    for option in options.values():
        if method[option.name].default not in (inspect.Parameter.empty, (), None, ""):
            assert option.default == method[option.name].default, option.name


def test_help_imports_nothing_heavy():
    code = "import sys, evotrail.cli; print(*{'pandas', 'neo4j', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""


def test_the_main_job(db, tmp_path):
    path = table(tmp_path, *chain("P1", "A", "B"), *chain("P2", "A", "B"))
    assert "stored" in cli("load", path, "--study", "s", "--cancer-type", "lung").stdout
    assert cli_json("studies")[0].items() >= {"study": "s", "patients": 2, "samples": 2}.items()
    cli("revolver", "s", "--name", "r")
    assert cli("show", "r", "edges", "-o", "tsv").stdout.splitlines()[2].startswith("A\tB\t2\t2\t0")
    assert "Did you mean s?" in cli("revolver", "S", "--name", "x", check=False).stderr
    assert "--yes" in cli("drop", "--study", "s", check=False).stderr
    cli("drop", "--study", "s", "--yes")
    assert cli_json("runs")[0]["stale"] is True
    assert "stale" in cli("show", "r", "edges").stderr


def test_a_malformed_table_is_one_message_and_needs_no_server(tmp_path):
    path = table(tmp_path, "P1 A R1:x 1 TRUE TRUE")
    done = cli("load", path, "--study", "s", check=False, EVOTRAIL_HOME=tmp_path / "home")
    assert "row 2, patient P1" in done.stderr
    assert not (tmp_path / "home").exists()


def test_simulate_repeats_itself_and_overwrites_nothing(tmp_path):
    for folder in "ab":
        cli("simulate", tmp_path / folder, "--patients", 20, "--seed", 4)
    assert len({(tmp_path / folder / "alterations.tsv").read_text() for folder in "ab"}) == 1
    assert "exists" in cli("simulate", tmp_path / "a", check=False).stderr


def test_demo_and_the_commands_that_it_suggests(db, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    done = cli("demo")
    suggested = re.findall(r"^  evotrail (.*)", done.stderr, re.MULTILINE)
    assert len(db.studies()) == 3
    assert suggested.pop() == "explore" and "early" in done.stdout
    assert "SIM07" in (tmp_path / "demo-simulated-timeline.svg").read_text()
    for line in suggested:
        assert len(cli(*shlex.split(line)).stdout.splitlines()) > 2, line
