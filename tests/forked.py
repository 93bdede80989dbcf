"""Runs the command line in a process of its own, which has the slow libraries imported already."""

import multiprocessing
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

CONTEXT = multiprocessing.get_context("forkserver")
CONTEXT.set_forkserver_preload(
    ["tests.forked", "evotrail.cli", "evotrail.workflows.session", "scipy.stats", "joblib"]
)
STREAMS = ("stdin", "stdout", "stderr")


def _main(arguments, environment, cwd, folder):
    from evotrail.cli import main

    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    for number, name in enumerate(STREAMS):
        os.dup2(os.open(folder / name, os.O_RDWR), number)
        setattr(sys, name, os.fdopen(number, "w" if number else "r", closefd=False))
    sys.argv = ["evotrail", *arguments]
    try:
        main()
    finally:
        for worker in multiprocessing.active_children():  # an interpreter's exit would end them
            worker.terminate()


def run(arguments, stdin, environment):
    with TemporaryDirectory() as name:
        folder = Path(name)
        for stream, text in zip(STREAMS, (stdin, "", ""), strict=True):
            (folder / stream).write_text(text)
        process = CONTEXT.Process(target=_main, args=(arguments, environment, Path.cwd(), folder))
        process.start()
        process.join(300)
        process.kill()
        out, error = ((folder / stream).read_text() for stream in STREAMS[1:])
    return subprocess.CompletedProcess(arguments, process.exitcode, out, error)
