"""A commit whose answer is lost, and the wait for another writer."""

import logging
import select
import socket
import socketserver
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

import evotrail
from evotrail import ServerError
from evotrail.cypher import connection
from tests.helpers import chain, table, write

COMMIT = b"\x00\x02\xb0\x12\x00\x00"  # Bolt's message, as one chunk


@contextmanager
def losing_a_commit(db, delivered):
    """A connection through a relay on loopback, which breaks at the first commit."""
    status = db.db.status(password=True).iloc[0]
    port = int(status["uri"].rpartition(":")[2])
    broken = threading.Event()

    class Relay(socketserver.BaseRequestHandler):
        def handle(self):
            with socket.create_connection(("127.0.0.1", port)) as server:
                other = {self.request: server, server: self.request}
                while data := (source := select.select(list(other), [], [])[0][0]).recv(1 << 16):
                    if source is self.request and data.endswith(COMMIT) and not broken.is_set():
                        broken.set()
                        if delivered:
                            server.sendall(data)
                            server.recv(1 << 16)
                        return
                    other[source].sendall(data)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as relay:
        threading.Thread(target=relay.serve_forever, args=[0.01]).start()
        uri = f"bolt://127.0.0.1:{relay.server_address[1]}"
        try:
            with evotrail.connect(uri, password=status["password"]) as relayed:
                yield relayed
        finally:
            relay.shutdown()
    assert broken.is_set()


def test_an_unanswered_commit_is_reported_as_it_went(db, tmp_path):
    path = table(tmp_path, *chain("P", "A", "B"))
    clinical = write(tmp_path, "clinical.tsv", "PATIENT_ID age", "P 61")
    db.load(path, "s")
    with losing_a_commit(db, delivered=False) as relayed:
        with pytest.raises(ServerError, match="whole or absent"):
            relayed.load(path, "s", clinical=clinical)
        assert db.query("MATCH (p:Patient) RETURN count(p.age)").iloc[0, 0] == 0
    with losing_a_commit(db, delivered=True) as relayed:
        assert "clinical values updated" in relayed.load(path, "s", clinical=clinical)["detail"][0]
        assert db.query("MATCH (p:Patient) RETURN p.age").iloc[0, 0] == 61


def test_waiting_is_mentioned_only_behind_another_writer(db, tmp_path, caplog, monkeypatch):
    caplog.set_level(logging.INFO, "evotrail")
    monkeypatch.setattr(connection, "PATIENCE", 0.0001)  # so every lock is slow, as at a first load
    db.load(table(tmp_path, *chain("P", "A", "B")), "s")
    assert "Waiting" not in caplog.text

    monkeypatch.setattr(connection, "PATIENCE", 0.05)
    with ThreadPoolExecutor() as pool:
        with db._graph.transaction("WRITE") as other:
            other.run("MATCH (g:EvotrailGraph) SET g.version = g.version + 1").consume()
            waiting = pool.submit(db.studies)
            deadline = time.monotonic() + 60
            while "Waiting" not in caplog.text and time.monotonic() < deadline:
                time.sleep(0.02)
        assert len(waiting.result()) == 1
    assert caplog.text.count("Waiting for another command's write") == 1
