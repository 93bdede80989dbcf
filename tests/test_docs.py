"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
import tarfile
from pathlib import Path

import pytest
from typer.testing import CliRunner

from evotrail.cli import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
TUTORIAL = ROOT / "docs/tutorial.md"
ELSEWHERE = ("evotrail demo", "evotrail db stop")  # tests/test_cli.py and test_server.py run these


def examples(page):
    for language, code in re.findall(r"(?ms)^```(sh|python)\n(.*?)^```", page.read_text()):
        if language == "python":
            yield code
        else:
            lines = (line for line in code.splitlines() if line.startswith("evotrail "))
            yield from (line for line in lines if not line.startswith(ELSEWHERE))


def test_every_example_runs(db, shared, tmp_path, monkeypatch, web_server):
    with tarfile.open(tmp_path / "portal.tgz", "w:gz", compresslevel=1) as archive:
        archive.add(shared / "data/cbio-luad-msk-2020", "luad_mskcc_2020")
    web_server.files = {
        "/luad_mskcc_2020.tar.gz": (tmp_path / "portal.tgz").read_bytes(),
        "/TRACERx_NEJM_2017.rda": (shared / "data/tracerx100/TRACERx_NEJM_2017.rda").read_bytes(),
    }
    monkeypatch.setenv("EVOTRAIL_DATA_URL", web_server.url)
    monkeypatch.chdir(tmp_path)
    for example in dict.fromkeys(own for page in [TUTORIAL, *PAGES] for own in examples(page)):
        if example.startswith("evotrail "):
            done = CliRunner().invoke(app, shlex.split(example, comments=True)[1:])
            assert done.exit_code == 0, (example, done.exception, done.output)
        else:
            exec(example, {})
    assert {"lung-run", "luad"} <= set(db.runs()["run"])


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            titles = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
            assert anchor in [re.sub(r"[^\w -]", "", own).replace(" ", "-") for own in titles]
