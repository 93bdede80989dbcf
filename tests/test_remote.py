"""Routing addresses and TLS, against a real server with a throwaway certificate."""

import pytest
import trustme

import evotrail
from evotrail.server import settings
from tests.conftest import cli, cli_json
from tests.helpers import chain, table


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder, authority = tmp_path_factory.mktemp("tls"), trustme.CA()
    authority.cert_pem.write_to_path(folder / "authority.pem")
    own = authority.issue_cert("127.0.0.1", key_type=trustme.KeyType.RSA)
    own.cert_chain_pems[0].write_to_path(folder / "public.crt")
    own.private_key_pem.write_to_path(folder / "private.key")
    write_plain_config = settings.write_config

    def write_config(home, *ports):
        write_plain_config(home, *ports)
        with (home / "conf/neo4j.conf").open("a") as config:
            config.write("server.bolt.tls_level=REQUIRED\ndbms.ssl.policy.bolt.enabled=true\n")
            config.write(f"dbms.ssl.policy.bolt.base_directory={folder}\n")
            config.write("dbms.ssl.policy.bolt.client_auth=NONE\n")

    with pytest.MonkeyPatch.context() as patch, evotrail.connect(home=folder) as local:
        patch.setattr(settings, "write_config", write_config)
        try:
            local.db.start()
            status = local.db.status(password=True).iloc[0]
            yield (
                lambda scheme, trusted: (
                    {
                        "NEO4J_URI": status["uri"].replace("bolt", scheme),
                        "NEO4J_PASSWORD": status["password"],
                    }
                    | ({"SSL_CERT_FILE": str(folder / "authority.pem")} if trusted else {})
                )
            )
        finally:
            local.db.stop()


def test_routing_over_tls(server, tmp_path):
    path = table(tmp_path, *chain("P", "A", "B"), *chain("Q", "A", "B"))
    cli("load", path, "--study", "s", **server("neo4j+s", trusted=True))
    assert cli_json("trajectory", "A > B", **server("neo4j+s", trusted=True))[-1]["supporting"] == 2
    assert len(cli_json("studies", **server("bolt+ssc", trusted=False))) == 1


@pytest.mark.parametrize("scheme", ["neo4j+s", "bolt+s"])
def test_an_unknown_certificate_is_refused_by_name(server, scheme):
    message = cli("studies", check=False, **server(scheme, trusted=False)).stderr
    assert "certificate" in message and "SSL_CERT_FILE" in message
