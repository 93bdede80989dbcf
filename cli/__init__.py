"""The command line. Each command is a thin call of the API method of the same name."""

import gc
import io
import logging
import os
import sys

from evotrail import EvotrailError
from evotrail.cli import database, evidence, examples, methods, naming, querying, reports, studies
from evotrail.cli.common import app

__all__ = [
    "app",
    "database",
    "evidence",
    "examples",
    "main",
    "methods",
    "naming",
    "querying",
    "reports",
    "studies",
]


def main() -> None:
    gc.set_threshold(2_000_000, 20, 100)  # a study is millions of objects, and none is garbage
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    log = logging.getLogger("evotrail")
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO)
    try:
        try:
            app()
        finally:
            sys.stdout.flush()
    except EvotrailError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        # Python flushes once more as it exits, and would print the same failure again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            sys.exit(1)
        place = f": {str(error.filename)[:100]}" if error.filename else ""
        sys.exit(f"Error: {error.strerror or error}{place}.")
