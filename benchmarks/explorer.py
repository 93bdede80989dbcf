"""The explorer's pages on MSK-MET, alone and beside a load."""

import statistics
import subprocess
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

from benchmarks.harness import Bench, report, seconds

READERS = 10
LUNG = {"pattern": "KRAS > TP53", "cancer_type": "LUAD"}
PAGES = [
    ("the first page", "/", {}),
    ("`KRAS > TP53`, lung", "/trajectory", LUNG),
    (
        "`APC > PIK3CA`, bowel",
        "/trajectory",
        {"pattern": "APC > PIK3CA", "cancer_type": "COADREAD"},
    ),
    ("`KRAS > TP53`, each cancer", "/trajectory", {"pattern": "KRAS > TP53"}),
    ("its carriers, lung", "/patients", LUNG),
    ("the timeline, lung", "/timeline", {"cancer_type": "LUAD"}),
    ("the orders, lung", "/orders", {"cancer_type": "LUAD"}),
]


def time_pages(bench: Bench) -> None:
    words = bench.words("explore", no_open=True)
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as explorer:
        try:
            get = partial(_get, explorer.stdout.readline().strip())
            for label, path, arguments in PAGES:
                times = [seconds(partial(get, path, arguments)) for _ in range(bench.repeats)]
                target = 1 if path == "/trajectory" else None
                report(f"page: {label}", statistics.median(times), None, target)
            _beside_a_load(bench, partial(get, "/trajectory", LUNG | {"format": "csv"}))
        finally:
            explorer.terminate()


def _get(address: str, path: str, arguments: dict[str, str]) -> bytes:
    parts = urlsplit(address)
    connection = HTTPConnection(parts.netloc)
    connection.request("GET", f"{path}?{parts.query}&{urlencode(arguments)}")
    response = connection.getresponse()
    if response.status != 200:
        raise RuntimeError(response.read().decode())
    return response.read()


def _beside_a_load(bench: Bench, ask: Callable[[], bytes]) -> None:
    """An answer is whole if it is the one from before the load, or the one from after it."""
    before, finished = ask(), threading.Event()
    answers: list[bytes] = []
    waits: list[float] = []

    def keep_asking() -> None:
        while not finished.wait(1):
            waits.append(seconds(lambda: answers.append(ask())))

    with ThreadPoolExecutor(READERS) as pool:
        readers = [pool.submit(keep_asking) for _ in range(READERS)]
        try:
            bench.db.load(bench.data / "cbio-luad-msk-2020", "new", cancer_type="LUAD")
        finally:
            finished.set()
    for reader in readers:
        reader.result()
    whole = answers.count(before), answers.count(ask())
    report(
        f"the longest wait of {READERS} readers beside a load; of {len(answers)} answers, "
        f"{whole[0]} were the old one and {whole[1]} the new",
        max(waits),
    )
