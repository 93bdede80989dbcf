"""Starts, finds and stops the private Neo4j of one home folder."""

import logging
import os
import secrets
import shutil
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
import psutil
from filelock import FileLock
from platformdirs import user_data_path

from evotrail.model.address import Address
from evotrail.model.errors import ServerError
from evotrail.server import settings

STOP_SECONDS = 30  # a server that has failed to write may never finish stopping

log = logging.getLogger("evotrail")


class State(msgspec.Struct):
    password: str
    bolt_port: int = 0
    http_port: int = 0
    pid: int = 0

    @property
    def address(self) -> Address:
        return Address(f"bolt://{settings.HOST}:{self.bolt_port}", "neo4j", self.password, "neo4j")

    @property
    def browser(self) -> str:
        return f"http://{settings.HOST}:{self.http_port}/browser/"


class LocalServer:
    def __init__(self, home: str | Path | None = None) -> None:
        home = home or os.environ.get("EVOTRAIL_HOME") or user_data_path("evotrail")
        self.folder = Path(home).expanduser().resolve() / "neo4j"
        self.state_file = self.folder / "server.json"
        self._output = self.folder / "console.log"
        self._seen_started = 0  # the process whose log has said so

    def running(self) -> State | None:
        state = self._state()
        return state if state and self._process(state) else None

    def start(self) -> State:
        """Returns once the server answers, whoever started it."""
        with self._exclusive():
            return self._start()

    def stop(self) -> bool:
        """Returns whether it was running."""
        if not self.state_file.exists():
            return False
        with self._exclusive():
            return self._stop()

    def backup(self, file: Path) -> None:
        with self._paused() as scratch:
            dump = ("database", "dump", "neo4j", f"--to-path={scratch}")
            try:
                self._admin(self.folder, *dump)
            except ServerError:  # only a store that was shut down cleanly can be dumped
                self._start()
                self._stop()
                self._admin(self.folder, *dump, "--overwrite-destination")
            shutil.copyfile(scratch / "neo4j.dump", file)

    def restore(self, file: Path) -> None:
        """The backup is unpacked aside first, so that a damaged one costs nothing."""
        with self._paused() as scratch:
            shutil.copyfile(file, scratch / "neo4j.dump")
            settings.write_config(scratch, 0, 0)
            self._admin(scratch, "database", "load", "neo4j", f"--from-path={scratch}")
            for part in ("databases", "transactions"):  # the password lives in `system`
                system = Path("data", part, "system")
                shutil.copytree(self.folder / system, scratch / system)
            (self.folder / "data").rename(scratch / "replaced")
            (scratch / "data").rename(self.folder / "data")

    def unreported_logs(self) -> list[Path]:
        """The unreadable ends of its log that Neo4j has set aside, and the user not heard of."""
        found = self.folder.glob("data/*/neo4j/corrupted-*/*.zip")
        return sorted(path for path in found if not path.with_suffix(".reported").exists())

    def mark_reported(self, logs: list[Path]) -> None:
        for path in logs:
            path.with_suffix(".reported").touch()

    def opening(self) -> AbstractContextManager[None]:
        """Keeps other commands from opening the graph, while one backs it up and migrates it."""
        return self._exclusive("opening.lock")

    @contextmanager
    def _paused(self) -> Iterator[Path]:
        """Keeps the server stopped, and other commands waiting. Yields a scratch folder."""
        with self._exclusive(), TemporaryDirectory(dir=self.folder) as scratch:
            was_running = self.running()
            if not (self.folder / "data/transactions/system").exists():
                self._start()
            self._stop()
            try:
                yield Path(scratch)
            finally:
                if was_running:
                    self._start()

    def _start(self) -> State:
        state = self._state() or self._create()
        if not self._process(state):
            self._launch(state)
        # After a crash the server first replays its log, so there is no deadline.
        while state.pid != self._seen_started and b" Started." not in self._output.read_bytes():
            if not self._process(state):
                raise ServerError(f"Neo4j did not start. {_last_words(self._output)}")
            time.sleep(0.05)
        self._seen_started = state.pid
        return state

    def _stop(self) -> bool:
        state = self._state()
        process = state and self._process(state)
        if not state or not process:
            return False
        deadline = time.monotonic() + STOP_SECONDS
        with suppress(psutil.NoSuchProcess):
            process.terminate()
            while self._process(state):
                if time.monotonic() > deadline:
                    process.kill()  # the next start replays its log
                time.sleep(0.05)
        return True

    def _create(self) -> State:
        state = State(secrets.token_hex(24))
        settings.write_config(self.folder, state.bolt_port, state.http_port)
        password_file = self.folder / "initial-password"  # keeps it off the command line
        try:
            password_file.write_text(state.password, "utf-8")
            self._admin(self.folder, "dbms", "set-initial-password", f"@{password_file.name}")
        finally:
            password_file.unlink(missing_ok=True)
        self._save(state)
        return state

    def _launch(self, state: State) -> None:
        self._seen_started = 0
        log.info("Starting the local Neo4j in %s", self.folder)
        state.bolt_port, state.http_port = _free_ports(state.bolt_port, state.http_port)
        settings.write_config(self.folder, state.bolt_port, state.http_port)
        with self._output.open("wb") as output:
            state.pid = psutil.Popen(
                settings.server_command(self.folder),
                env=settings.java_environment(self.folder),
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
                creationflags=getattr(subprocess, "DETACHED_PROCESS", 0),
            ).pid
        self._save(state)

    def _admin(self, home: Path, *arguments: str) -> None:
        output_file = self.folder / "admin.log"
        with output_file.open("wb") as output:
            done = subprocess.run(
                settings.admin_command(*arguments),
                env=settings.java_environment(home),
                cwd=home,
                stdout=output,
                stderr=output,
            )
        if done.returncode:
            raise ServerError(f"Neo4j's {arguments[1]} failed. {_last_words(output_file)}")

    def _process(self, state: State) -> psutil.Process | None:
        """The server, unless it has ended or its id now belongs to another process."""
        with suppress(psutil.Error):
            process = psutil.Process(state.pid)
            # A process shows no command line for a moment, as it starts and as it ends.
            while not (words := process.cmdline()) and state.pid and process.name() == "java":
                if process.status() == psutil.STATUS_ZOMBIE and process.num_threads() <= 1:
                    return None
                time.sleep(0.01)
            for home in (Path(w.partition("=")[2]) for w in words if w.startswith("--home-dir=")):
                # A server whose folder was moved still names the old place.
                was_moved = not home.exists() or Path(process.cwd()) == self.folder
                if home == self.folder or was_moved:
                    return process
        return None

    def _state(self) -> State | None:
        try:
            return msgspec.json.decode(self.state_file.read_bytes(), type=State)
        except FileNotFoundError:
            return None
        except (OSError, msgspec.DecodeError) as error:
            raise ServerError(f"Cannot read {self.state_file}: {error}") from error

    def _save(self, state: State) -> None:
        draft = self.state_file.with_suffix(".new")
        with draft.open("wb") as file:
            file.write(msgspec.json.encode(state))
            file.flush()
            os.fsync(file.fileno())  # it holds the only copy of the password
        draft.chmod(0o600)
        draft.replace(self.state_file)

    @contextmanager
    def _exclusive(self, lock_file: str = "server.lock") -> Iterator[None]:
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            self.folder.chmod(0o700)
            with FileLock(self.folder / lock_file):
                yield
        except OSError as error:
            raise ServerError(f"Cannot run the local Neo4j in {self.folder}: {error}") from error


def _free_ports(*preferred: int) -> list[int]:
    """Keeps the last ports where it can, so that bookmarks and open connections still work."""
    listeners = []
    for port in preferred:
        try:
            listeners.append(socket.create_server((settings.HOST, port)))
        except OSError:
            listeners.append(socket.create_server((settings.HOST, 0)))
    ports = [listener.getsockname()[1] for listener in listeners]
    for listener in listeners:
        listener.close()
    return ports


def _last_words(output: Path) -> str:
    lines = output.read_text("utf-8", errors="replace").splitlines()
    causes = [line for line in lines if line.startswith("Caused by") or "ERROR" in line]
    return f"{(causes or lines or [''])[-1][:400]} (see {output})"
