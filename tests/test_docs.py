"""The manual's examples run, and its links lead somewhere."""

import io
import os
import re
import shlex
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from typer.testing import CliRunner

from evotrail.cli import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
TUTORIAL = ROOT / "docs/tutorial.md"
R_FILE = "TRACERx_NEJM_2017.rda"
ELSEWHERE = ("evotrail demo", "evotrail db stop", "evotrail explore")  # other tests run these
# The last command of a block, and the start of what it prints.
WITH_OUTPUT = re.compile(r"(?m)^(evotrail .*)\n```\n\n```text\n((?s:.*?))^```")


def examples(page):
    for language, code in re.findall(r"(?ms)^```(sh|python)\n(.*?)^```", page.read_text()):
        if language == "python":
            yield code
        else:
            lines = (line for line in code.splitlines() if line.startswith("evotrail "))
            yield from (line for line in lines if not line.startswith(ELSEWHERE))


def run_examples():
    """Returns what each command printed."""
    printed, done = {}, set()
    for example in (code for page in [TUTORIAL, *PAGES] for code in examples(page)):
        is_command = example.startswith("evotrail ")
        words = tuple(shlex.split(example, comments=True)[1:]) if is_command else example
        if words in done:
            continue
        done.add(words)
        if is_command:
            result = CliRunner().invoke(app, words)
            assert result.exit_code == 0, (example, result.exception, result.output)
            printed[example] = result.stdout.splitlines(keepends=True)
        else:
            exec(example, {})
    return printed


def test_every_example_runs_on_the_real_cohorts(shared, db, web_server, tmp_path, monkeypatch):
    """With REWRITE_TUTORIAL, it also brings the tutorial's outputs and figures up to date."""
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz", compresslevel=1) as archive:
        archive.add(shared / "data/cbio-luad-msk-2020", "luad_mskcc_2020")
    web_server.files = {
        "/luad_mskcc_2020.tar.gz": packed.getvalue(),
        f"/{R_FILE}": (shared / "data/tracerx100" / R_FILE).read_bytes(),
    }
    monkeypatch.setenv("EVOTRAIL_DATA_URL", web_server.url)
    monkeypatch.chdir(tmp_path)
    printed = run_examples()

    def with_true_output(found):
        output = "".join(printed[found[1]][: found[2].count("\n")])
        return f"{found[1]}\n```\n\n```text\n{output}```"

    true_text, outputs = WITH_OUTPUT.subn(with_true_output, TUTORIAL.read_text())
    if os.environ.get("REWRITE_TUTORIAL"):
        TUTORIAL.write_text(true_text)
        for name in re.findall(r"\(images/(.*)\)", true_text):
            shutil.copyfile(tmp_path / name, ROOT / "docs/images" / name)
    assert outputs > 5 and TUTORIAL.read_text() == true_text
    assert "CRUK" not in (tmp_path / "all-studies.html").read_text("utf-8")
    assert "EGFR &gt; TP53" in (tmp_path / "forest.svg").read_text("utf-8")
    assert (tmp_path / "clusters.pdf").read_bytes().startswith(b"%PDF")


def test_the_notebook_runs_and_finds_the_truth(db, tmp_path):
    notebook = nbformat.read(ROOT / "docs/tour.ipynb", 4)
    notebook.cells.append(
        nbformat.v4.new_code_cell(
            "assert len(findings) > 2 and set(map(tuple, findings.values[:, :2])) <= true_edges"
        )
    )
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = str([cell.get("outputs") for cell in notebook.cells])
    assert "replicates across studies" in outputs and "image/png" in outputs
    assert db.studies().empty


def test_the_site_builds_with_its_api_reference_and_asks_for_nothing(tmp_path, page):
    mkdocs = [sys.executable, "-m", "mkdocs", "build", "--site-dir", tmp_path]
    subprocess.run(mkdocs, cwd=ROOT, check=True)
    for name in ("tutorial.html", "api.html"):
        page.goto((tmp_path / name).as_uri())
    assert "Pool unrelated cancers, which are otherwise kept apart." in page.inner_text("body")
    assert page.outside == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            titles = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
            assert anchor in [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]
