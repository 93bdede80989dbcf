import json
import os
import shutil
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

import evotrail
from tests import forked

SHARED = Path(__file__).resolve().parents[2] / "shared"
COMMAND = str(Path(sys.executable).with_name("evotrail"))
SLOW_FILES = ("test_migration", "test_sequences", "test_docs", "test_mishaps", "test_reports")


def pytest_configure():
    """The tests' workers fill the cores already. Libraries read these as they are imported."""
    for name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "LOKY_MAX_CPU_COUNT"):
        os.environ[name] = "1"


def pytest_collection_modifyitems(items):
    """Started first, the slow files leave no worker busy alone at the end."""
    items.sort(key=lambda item: item.path.stem not in SLOW_FILES)


@pytest.fixture(scope="session", autouse=True)
def home(tmp_path_factory):
    """Tests use a throwaway server, never one that the environment names."""
    folder = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("NEO4J_")]:
            patch.delenv(name)
        patch.setenv("EVOTRAIL_HOME", str(folder))
        patch.setenv("EVOTRAIL_HEAP", "2g")
        # These servers are short-lived, so Java's slow optimising compiler would never pay off.
        # Nor would checking the same classes at every start.
        unverified = "-XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote"
        patch.setenv("JAVA_TOOL_OPTIONS", f"-XX:TieredStopAtLevel=1 {unverified}")
        yield folder
        evotrail.connect(home=folder).db.stop()


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("../shared, with the real cohorts and reference results, is absent")
    return SHARED


@pytest.fixture(scope="session")
def connection(home):
    with evotrail.connect(home=home) as connected:
        yield connected


def empty(connection):
    while len(connection.query("MATCH (n:!EvotrailGraph) RETURN 1 LIMIT 1")):
        connection.query("MATCH (n:!EvotrailGraph) WITH n LIMIT 20000 DETACH DELETE n", write=True)
    return connection


@pytest.fixture
def db(connection):
    """An empty graph."""
    return empty(connection)


@pytest.fixture(scope="module")
def module_db(connection):
    """A graph that one module's tests fill once. They must not use `db` too."""
    return empty(connection)


def cli(*arguments, check=True, stdin="", **environment):
    environment = os.environ | {name: str(value) for name, value in environment.items()}
    done = forked.run(list(map(str, arguments)), stdin, environment)
    assert "Traceback" not in done.stderr, done.stderr
    assert (done.returncode == 0) == check, done.stderr
    return done


def cli_json(*arguments, **environment):
    return json.loads(cli(*arguments, "--output", "json", **environment).stdout)


@pytest.fixture
def web_server():
    """A server on loopback. It serves `files` by path, and records `requests`."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.requests.append(self.path)
            body = server.files.get(self.path, server.files.get("*"))
            self.send_response(404 if body is None else 200)
            self.end_headers()
            self.wfile.write(body or b"")

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.requests = {}, []
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="session")
def chromium():
    from playwright.sync_api import sync_playwright

    path = shutil.which("chromium") or shutil.which("google-chrome")
    if not path and not os.environ.get("CI"):
        pytest.skip("Chromium is not installed")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=quiet)


@pytest.fixture
def page(chromium):
    """Records `errors`, and `outside` requests, which never leave."""
    page = chromium.new_page(viewport={"width": 1280, "height": 900})
    page.errors, page.outside = [], []

    def stop(route):
        page.outside.append(route.request.url)
        route.abort()

    page.route(
        lambda url: not url.startswith(("file:", "data:", "blob:", "http://127.0.0.1:")), stop
    )
    page.on("pageerror", lambda error: page.errors.append(str(error)))
    page.on("console", lambda message: message.type == "error" and page.errors.append(message.text))
    yield page
    page.close()
