"""The manual's examples run, and its links lead somewhere."""

import io
import re
import shlex
import tarfile
from hashlib import sha256
from pathlib import Path

import pytest
from typer.testing import CliRunner

from evotrail.cli import app
from evotrail.loaders import download
from tests import stand_ins

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
TUTORIAL = ROOT / "docs/tutorial.md"
R_FILE = "TRACERx_NEJM_2017.rda"
ELSEWHERE = ("evotrail demo", "evotrail db stop")  # tests/test_cli.py and test_server.py run these


def examples(page):
    for language, code in re.findall(r"(?ms)^```(sh|python)\n(.*?)^```", page.read_text()):
        if language == "python":
            yield code
        else:
            lines = (line for line in code.splitlines() if line.startswith("evotrail "))
            yield from (line for line in lines if not line.startswith(ELSEWHERE))


@pytest.fixture
def run_examples(db, tmp_path, monkeypatch, web_server):
    """Serves an R file and a portal's folder as the tutorial's cohorts. Returns the outputs."""

    def run(r_file, portal, pages=PAGES):
        packed = io.BytesIO()
        with tarfile.open(fileobj=packed, mode="w:gz", compresslevel=1) as archive:
            archive.add(portal, "luad_mskcc_2020")
        web_server.files = {
            "/luad_mskcc_2020.tar.gz": packed.getvalue(),
            f"/{R_FILE}": r_file.read_bytes(),
        }
        monkeypatch.setenv("EVOTRAIL_DATA_URL", web_server.url)
        monkeypatch.chdir(tmp_path)
        printed = {}
        for example in dict.fromkeys(
            code for page in [TUTORIAL, *pages] for code in examples(page)
        ):
            if example.startswith("evotrail "):
                words = shlex.split(example, comments=True)[1:]
                done = CliRunner().invoke(app, words)
                assert done.exit_code == 0, (example, done.exception, done.output)
                printed[shlex.join(words)] = done.stdout
            else:
                exec(example, {})
        assert {"lung-run", "luad"} <= set(db.runs()["run"])
        return printed

    return run


def test_every_example_runs(db, run_examples, tmp_path, tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("stand-ins")
    r_file = stand_ins.multi_region(folder)
    pinned = (R_FILE, sha256(r_file.read_bytes()).hexdigest())
    monkeypatch.setitem(download.PINNED, "tracerx100", pinned)
    printed = run_examples(r_file, stand_ins.portal(folder))

    # The examples find what was planted: EGFR before TP53, and an early relapse with STK11.
    patients = db.studies().set_index("study")["patients"]
    assert patients.to_dict() == stand_ins.PATIENTS | {"exomes": 40}
    *studies, _ = db.trajectory("EGFR > TP53").to_dict("records")
    for row in (row for row in studies if row["study"] != "exomes"):
        assert row["supporting"] > 5 * max(1, row["reverse"])
        line = rf"(?m)^{row['study']} .* {row['supporting']} +{row['reverse']} "
        assert re.search(line, printed["trajectory 'EGFR > TP53'"])
    for command in ("revolver tracerx100 --name lung-run", "ascetic luad-2020 --name luad"):
        assert re.search(r"(?m)^EGFR +TP53 ", printed[command])
    assert re.search(r"(?m)^TP53 ", printed["query --name what-follows --param alteration=EGFR"])
    assert "KRAS + STK11 100%" in printed["signatures luad --endpoint RFS"].splitlines()[-1]

    assert "CRUK0002" in (tmp_path / "lung-run.html").read_text("utf-8")
    assert "EGFR &gt; TP53" in (tmp_path / "forest.svg").read_text("utf-8")
    assert (tmp_path / "clusters.pdf").read_bytes().startswith(b"%PDF")


def test_every_example_runs_on_the_real_cohorts(shared, db, run_examples):
    data = shared / "data"
    pages = [page for page in PAGES if page.name != "timing.md"]  # it simulates its own cohort
    run_examples(data / "tracerx100" / R_FILE, data / "cbio-luad-msk-2020", pages)
    patients = db.studies().set_index("study")["patients"]
    assert patients.to_dict() == {"tracerx100": 99, "luad-2020": 604}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            titles = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
            assert anchor in [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]
