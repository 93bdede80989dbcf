import socket
import stat
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files
from pathlib import Path

import psutil
import pytest
import yaml

import evotrail
from tests.conftest import cli, cli_json
from tests.helpers import chain, table
from validation.crashes import kill_server


def test_the_server_is_private(db, home):
    status = db.db.status(password=True).iloc[0]
    assert len(status["password"]) >= 32
    assert stat.S_IMODE((home / "neo4j").stat().st_mode) == 0o700
    process = psutil.Process(int(status["pid"]))
    listening = {c.laddr.ip for c in process.net_connections() if c.status == "LISTEN"}
    assert listening and listening <= {"127.0.0.1", "::ffff:127.0.0.1"}
    assert status["password"] not in " ".join(process.cmdline()) + cli("db", "status").stdout


@pytest.mark.parametrize("password", ["neo4j", ""])
def test_no_default_password_is_accepted(db, tmp_path, password):
    status = db.db.status(password=True).iloc[0]
    load = ("load", table(tmp_path, *chain("P", "A")), "--study", "s")
    done = cli(*load, check=False, NEO4J_URI=status["uri"], NEO4J_PASSWORD=password)
    assert "refused the password" in done.stderr
    assert len(done.stderr.splitlines()) == 1
    assert cli_json("studies", NEO4J_URI=status["uri"], NEO4J_PASSWORD=status["password"]) == []


def test_an_unreachable_server_is_one_message():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        uri = f"bolt://127.0.0.1:{closed.getsockname()[1]}"
        message = cli("studies", check=False, NEO4J_URI=uri).stderr
    assert f"Cannot reach Neo4j at {uri}" in message
    assert len(message.splitlines()) == 1
    assert "must look like" in cli("studies", check=False, NEO4J_URI="127.0.0.1").stderr


@pytest.mark.parametrize("body", [None, b"not the pinned jar"])
def test_a_failed_download_is_one_message_and_keeps_nothing(tmp_path, web_server, body):
    web_server.files["*"] = body
    places = {"EVOTRAIL_HOME": str(tmp_path / "home"), "EVOTRAIL_CACHE": str(tmp_path / "cache")}
    done = cli("studies", check=False, EVOTRAIL_MAVEN_URL=web_server.url, **places)
    assert done.stderr.count("Could not download Neo4j") == 1
    assert not [*tmp_path.rglob("*.jar"), *tmp_path.rglob("server.json")]


def test_commands_share_one_server_that_survives_a_stop_and_a_crash(tmp_path):
    home = tmp_path / "a home"
    path = table(tmp_path, *chain("P", "A", "B"))
    with evotrail.connect(home=home) as own:
        assert own.db.status()["status"][0] == "stopped"
        try:
            with ThreadPoolExecutor() as pool:
                list(pool.map(lambda s: cli("load", path, "--study", s, EVOTRAIL_HOME=home), "ab"))
            pid = int(own.db.status()["pid"][0])
            same_home = f"--home-dir={home / 'neo4j'}"
            servers = [
                p
                for p in psutil.process_iter(["cmdline"])
                if same_home in (p.info["cmdline"] or ())
            ]
            assert [server.pid for server in servers] == [pid]
            assert len(own.studies()) == 2
            kill_server(own)
            assert len(own.studies()) == 2
            restarted = psutil.Process(int(own.db.status()["pid"][0]))
            assert restarted.pid != pid
            home = home.rename(tmp_path / "moved")
        finally:
            assert evotrail.connect(home=home).db.stop()["status"][0] == "stopped"
        assert not restarted.is_running() or restarted.status() == psutil.STATUS_ZOMBIE


def test_docker_compose_repeats_the_servers_settings():
    compose = yaml.safe_load((Path(__file__).parents[1] / "docker-compose.yml").read_text())
    neo4j = compose["services"]["neo4j"]
    lines = files("evotrail.server").joinpath("neo4j.conf").read_text().splitlines()
    for name, value in (line.split("=") for line in lines if line and line[0] != "#"):
        assert neo4j["environment"]["NEO4J_" + name.replace("_", "__").replace(".", "_")] == value
    assert all(port.startswith("127.0.0.1:") for port in neo4j["ports"])
