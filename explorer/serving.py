"""explore: serves the explorer on loopback."""

import secrets
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

from waitress.server import create_server

from evotrail.explorer.app import make_app
from evotrail.model.errors import InputError, require
from evotrail.model.notes import log
from evotrail.workflows.session import Session

HOST = "127.0.0.1"
THREADS = 16  # readers wait for a running load, and must not keep each other waiting too


def explore(session: Session, port: int, open_browser: bool, show: Callable[[str], None]) -> None:
    require(0 <= port < 2**16, "--port must be from 0 to 65535.")
    token = secrets.token_urlsafe(24)
    try:
        listener = create_server(
            make_app(session.server, token), host=HOST, port=port, threads=THREADS
        )
    except OSError as error:
        raise InputError(
            f"Cannot listen on port {port}: {error.strerror}. Choose another --port."
        ) from error
    try:
        session.server.graph(session.notes)  # so that any fault shows here, and not on a page
        address = f"http://{HOST}:{listener.effective_port}/?token={token}"  # type: ignore[union-attr]
        show(address)
        log.info("Anyone on this machine who has that address can read the graph. Ctrl-C stops it.")
        with TemporaryDirectory() as folder, suppress(KeyboardInterrupt):
            if open_browser:
                _open(address, Path(folder))
            listener.run()
    finally:
        listener.close()


def _open(address: str, private_folder: Path) -> None:
    """By way of a file, since other users can read a browser's command line."""
    page = private_folder / "evotrail.html"
    page.write_text(f'<!doctype html><meta http-equiv="refresh" content="0; url={address}">')
    Thread(target=webbrowser.open, args=[page.as_uri()], daemon=True).start()
