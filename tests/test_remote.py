"""Routing addresses, TLS and a read-only database, on a real server."""

import pytest
import trustme

import evotrail
from evotrail.server import settings
from tests.conftest import cli, cli_json
from tests.helpers import chain, table


class Remote:
    """A local server with more settings, reached as any other would be."""

    def __init__(self, folder):
        self.folder, self.local = folder, evotrail.connect(home=folder).db

    def restart(self, more=""):
        def write_config(home, *ports):
            write_plain_config(home, *ports)
            with (home / "conf/neo4j.conf").open("a") as config:
                config.write("server.bolt.tls_level=REQUIRED\ndbms.ssl.policy.bolt.enabled=true\n")
                config.write(f"dbms.ssl.policy.bolt.base_directory={self.folder}\n")
                config.write(f"dbms.ssl.policy.bolt.client_auth=NONE\n{more}\n")

        write_plain_config = settings.write_config
        self.local.stop()
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(settings, "write_config", write_config)
            self.local.start()

    def environment(self, scheme, trusted=False):
        status = self.local.status(password=True).iloc[0]
        return {
            "NEO4J_URI": status["uri"].replace("bolt", scheme),
            "NEO4J_PASSWORD": status["password"],
        } | ({"SSL_CERT_FILE": str(self.folder / "authority.pem")} if trusted else {})


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder, authority = tmp_path_factory.mktemp("tls"), trustme.CA()
    authority.cert_pem.write_to_path(folder / "authority.pem")
    own = authority.issue_cert("127.0.0.1", key_type=trustme.KeyType.RSA)
    own.cert_chain_pems[0].write_to_path(folder / "public.crt")
    own.private_key_pem.write_to_path(folder / "private.key")
    remote = Remote(folder)
    try:
        remote.restart()
        yield remote
    finally:
        remote.local.stop()


def test_routing_over_tls(server, tmp_path):
    path = table(tmp_path, *chain("P", "A", "B"), *chain("Q", "A", "B"))
    cli("load", path, "--study", "s", **server.environment("neo4j+s", trusted=True))
    assert (
        cli_json("trajectory", "A > B", **server.environment("neo4j+s", trusted=True))[-1][
            "supporting"
        ]
        == 2
    )
    assert len(cli_json("studies", **server.environment("bolt+ssc"))) == 1


@pytest.mark.parametrize("scheme", ["neo4j+s", "bolt+s"])
def test_an_unknown_certificate_is_refused_by_name(server, scheme):
    message = cli("studies", check=False, **server.environment(scheme)).stderr
    assert "certificate" in message and "SSL_CERT_FILE" in message


def test_a_read_only_server_answers_and_stores_nothing(server, tmp_path):
    path = table(tmp_path, *chain("P", "A", "B"))
    cli("load", path, "--study", "kept", **server.environment("bolt+ssc"))
    server.restart("server.databases.default_to_read_only=true")
    for scheme in ("bolt+ssc", "neo4j+ssc"):
        remote = server.environment(scheme)
        assert cli_json("trajectory", "A > B", "--study", "kept", **remote)[-1]["supporting"] == 1
        message = cli("load", path, "--study", "new", check=False, **remote).stderr
        assert "read-only" in message and len(message.splitlines()) == 1
