"""The explorer, as a command, in a browser."""

import io
import shlex
import signal
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from html import unescape
from http.client import HTTPConnection
from types import SimpleNamespace
from urllib.parse import parse_qs, urlencode, urlsplit

import pandas as pd
import psutil
import pytest

from evotrail.cypher import storing
from tests.conftest import COMMAND, cli_json
from tests.helpers import chain, snapshot, table, tuples, write
from tests.pages import assert_fits_every_width, assert_shows, cells_of, downloaded, section

GENE, PATIENT = "<img/src=x>'$a\\u0022", "</script>=1+1"


@pytest.fixture(scope="module")
def graph(module_db, tmp_path_factory):
    """`copy` holds the people of `trees` again. `reads` has protein changes, and two cancers."""
    db, folder = module_db, tmp_path_factory.mktemp("explored")
    orders = [("KRAS", "TP53", "NF1"), ("KRAS", "TP53"), ("TP53", "NRAS", "ATM"), ("TP53", "KRAS")]
    rows = [row for n in range(24) for row in chain(f"P{n}", *orders[n % 4])]
    path = table(folder, *rows, *chain(PATIENT, GENE, "TP53"))
    values = [f"P{n} {40 + n} {'FM'[n % 3 > 0] if n else '~'}" for n in range(24)]
    for study in ("trees", "copy"):
        db.load(
            path, study, cancer_type="LUAD", clinical=write(folder, "c.tsv", "id age sex", *values)
        )
    hits = [
        ("KRAS", "p.G12C", 320),
        ("TP53", "p.R175H", 50),
        *((gene, "p.A1T", 320) for gene in ("TTN", "RYR2", "MUC16")),
    ]
    calls = [
        f"S{n} {gene} {change} {alt + n} {800 - alt} Missense_Mutation"
        for n in range(12)
        for gene, change, alt in hits
    ]
    header = (
        "Tumor_Sample_Barcode Hugo_Symbol HGVSp_Short t_alt_count t_ref_count "
        "Variant_Classification"
    )
    types = [f"S{n} {'LUSC' if n < 8 else 'Rare^tumour'} {50 + n} f" for n in range(12)]
    db.load(
        write(folder, "a.maf", header, *calls),
        "reads",
        clinical=write(folder, "t.tsv", "id cancer_type age sex", *types),
    )
    db.revolver("trees", name="r", jackknife=0, permutations=49, groups=2)
    db.ascetic("trees", "reads", by="study", name="each", confidence=0, pool_types=True)
    return db


@pytest.fixture(scope="module")
def explorer(graph):
    process = subprocess.Popen(
        [COMMAND, "explore", "--no-open"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    address = process.stdout.readline().strip()
    parts = urlsplit(address)

    def get(path, method="GET", host=parts.netloc, **arguments):
        query = urlencode(parse_qs(parts.query) | arguments, doseq=True)
        connection = HTTPConnection(parts.netloc)
        connection.request(method, f"{path}?{query}", headers={"Host": host})
        response = connection.getresponse()
        return SimpleNamespace(status=response.status, text=response.read().decode())

    yield SimpleNamespace(address=address, get=get, pid=process.pid)
    process.send_signal(signal.SIGINT)
    assert "Traceback" not in process.communicate(timeout=30)[1] and process.returncode == 0


@pytest.fixture
def visitor(page, explorer):
    page.goto(explorer.address)
    yield page
    assert page.errors == page.outside == []


def shown(html, name):
    return unescape(html.partition(f'<pre id="{name}">')[2].partition("</pre>")[0])


def saved(explorer, path, **arguments):
    return pd.read_csv(io.StringIO(explorer.get(path, format="csv", **arguments).text))


@pytest.mark.parametrize("width", [1280, 390])
def test_from_a_typed_pattern_to_one_patient_and_back(graph, visitor, width):
    page = visitor
    page.set_viewport_size({"width": width, "height": 900})
    page.get_by_label("Pattern").fill("KRAS > tp")
    page.wait_for_selector("option[value='KRAS > TP53']", state="attached")
    page.get_by_label("Pattern").fill("KRAS > TP53")
    page.get_by_text("Choose patients").click()
    page.get_by_label("trees").check()
    page.get_by_label("Condition 1").fill("age < 52")
    page.get_by_role("button", name="Ask").click()
    evidence = graph.trajectory("KRAS > TP53", studies="trees", where="age < 52")
    assert page.locator(".findings p").all_inner_texts() == evidence.attrs["answer"]
    assert_shows(section(page, "Evidence"), evidence, whole=False)
    assert "pooled" in section(page, "Forest plot").inner_text()
    assert cli_json(*shlex.split(page.inner_text("#command"))[1:])[-1]["reverse"] == 3
    assert (
        len(pd.read_csv(downloaded(page, page.get_by_role("link", name="CSV").first)).columns)
        == evidence.shape[1]
    )
    assert "<svg" in downloaded(page, page.get_by_role("link", name="SVG")).read_text()
    answered = page.url

    section(page, "Evidence").get_by_role("link", name="3", exact=True).first.click()
    assert cells_of(page)["patient"].tolist() == ["P11", "P3", "P7"]
    page.get_by_role("link", name="P3").click()
    assert page.inner_text("h1") == "P3" and "TP53" in section(page, "Tree and timing").inner_text()
    assert cells_of(section(page, "Drivers and their reads"))["alteration"].tolist() == [
        "TP53",
        "KRAS",
    ]
    page.go_back()
    page.go_back()
    assert page.url == answered and page.get_by_label("Pattern").input_value() == "KRAS > TP53"


def test_every_view_is_reached_by_clicking_and_fits_every_width(visitor):
    page, titles = visitor, []
    for link in [
        "LUAD",
        "Orders",
        "KRAS > TP53",
        "Drivers",
        "Patients",
        "P1",
        "Runs",
        "each",
        "each/trees",
        "Runs",
        "r",
        "Cypher",
        "Which orders do the most people show?",
        "KRAS",
    ]:
        page.get_by_role("link", name=link, exact=True).first.click()
        titles.append(page.inner_text("h1"))
        assert page.inner_text("#command").startswith("evotrail ")
        assert_fits_every_width(page)
    assert titles[:3] == ["Timeline", "Orders", "KRAS > TP53"] and titles[-1] == "KRAS > TP53"
    assert {"ASCETIC run each/trees", "REVOLVER run r"} <= set(titles)


@pytest.mark.parametrize(
    "pattern, selection",
    [
        ("KRAS > TP53", {}),
        ("KRAS > TP53 > NF1", {"where": "age >= 45 and sex != m"}),
        ("KRAS > TP53", {"by": "sex", "cancer_type": ["NSCLC", "rare tumour"]}),
        ("KRAS > TP53", {"by": "cancer-type", "where": "age = 41, 42, 50, 59"}),
        ("KRAS G12C > TP53", {"pool_types": 1}),
        ("RTK-RAS pathway > TP53 pathway", {"study": "trees"}),
        ("TP53 = KRAS", {"cancer_type": "LUAD"}),
        (f'"{GENE}" > TP53', {}),
    ],
)
def test_a_trajectorys_cypher_returns_its_counts(graph, explorer, pattern, selection):
    asked = selection | {"pattern": pattern}
    answer = graph.query(shown(explorer.get("/trajectory", **asked).text, "cypher"))
    table = saved(explorer, "/trajectory", **asked).query("carrying > 0")
    unit = table.columns[table.columns.get_loc("assayed") - 1]
    table = table[~table[unit].str.startswith("pooled")]
    assert "supporting" in answer and len(answer) > 0
    assert tuples(answer.assign(**{unit: answer[unit].str.lower()})) == tuples(
        table.assign(**{unit: table[unit].str.lower()}), *answer.columns
    )


@pytest.mark.parametrize(
    "path, arguments, columns",
    [
        ("/drivers", {"where": "age > 45"}, ["alteration", "carrying"]),
        ("/timeline", {"by": "study"}, ["cancer", "study", "alteration", "carrying"]),
        ("/patients", {"cancer_type": "LUAD"}, ["study", "patient"]),
        (
            "/patients",
            {"pattern": "KRAS > TP53", "relation": "reverse", "once": 1},
            ["study", "patient"],
        ),
        (
            "/patients",
            {"pattern": "KRAS > TP53", "by": "sex", "unit": "F", "cancer": "NSCLC"},
            ["study", "patient"],
        ),
        ("/run", {"name": "each"}, ["from", "to", "patients"]),
        ("/run", {"name": "each/trees"}, ["from", "to", "patients"]),
        ("/patient", {"of": "reads", "id": "S1"}, ["alteration", "protein"]),
    ],
)
def test_any_views_cypher_returns_its_counts(graph, explorer, path, arguments, columns):
    answer = tuples(graph.query(shown(explorer.get(path, **arguments).text, "cypher")), *columns)
    table = tuples(saved(explorer, path, **arguments).replace(f"'{GENE}", GENE), *columns)
    assert table and (table <= answer if path == "/timeline" else table == answer)


def test_the_selection_outlasts_the_views_that_do_not_use_it(visitor, explorer):
    page = visitor
    page.goto(explorer.address + "&where=age%3C45")
    for link in ("trees", "Patients", "P1", "Runs", "r", "Cypher"):
        page.get_by_role("link", name=link, exact=True).first.click()
    page.get_by_label("Cypher").fill("RETURN 1")
    page.get_by_role("button", name="Run").click()
    assert "not limited to those patients" in page.inner_text("form")
    page.get_by_role("link", name="Patients").click()
    assert cells_of(page)["patient"].tolist() == ["P0", "P1", "P2", "P3", "P4"]


def test_a_list_of_carriers_says_which_of_its_commands_rows_it_has(explorer):
    asked = {
        "pattern": "KRAS > TP53",
        "study": "trees",
        "by": "sex",
        "unit": "F",
        "relation": "reverse",
    }
    html = explorer.get("/patients", **asked).text
    assert "in which group is F and relation is reverse." in html
    rows = cli_json(*shlex.split(shown(html, "command"))[1:])
    kept = [row["patient"] for row in rows if (row["group"], row["relation"]) == ("F", "reverse")]
    assert kept == saved(explorer, "/patients", **asked)["patient"].tolist() == ["P15", "P3"]


def test_drivers_are_counted_among_the_assayed(graph, explorer):
    assayed = graph.trajectory("NF1 > TP53", pool_types=True)["assayed"].iloc[-1]
    assert ("NF1", 6, assayed) in tuples(saved(explorer, "/drivers")) and assayed < 37
    assert " assayed)" in explorer.get("/drivers").text


def test_the_orders_cypher_returns_its_counts(graph, explorer):
    answer = graph.query(shown(explorer.get("/orders").text, "cypher"))
    listed = saved(explorer, "/orders")
    listed = listed[~listed["pattern"].str.contains("img")]
    rows = {
        (c, *p.split(" > "), n) for c, p, n in listed[["cancer", "pattern", "supporting"]].values
    }
    assert len(rows) > 4 and rows <= tuples(answer)


@pytest.mark.parametrize(
    "field, text, offered",
    [
        ("pattern", "TP53 > kras", "TP53 > KRAS G12C"),
        ("pattern", "rtk", "RTK-RAS pathway"),
        ("where", "se", "sex"),
        ("where", "sex = ", "sex = m"),
    ],
)
def test_completion(explorer, field, text, offered):
    assert f'"{offered}"' in explorer.get("/complete", field=field, text=text).text.replace(
        "\\u003e", ">"
    )


def test_names_stay_text(visitor):
    page = visitor
    page.get_by_label("Pattern").fill(f'"{GENE}" > TP53')
    page.get_by_role("button", name="Ask").click()
    section(page, "Evidence").get_by_role("link", name="1", exact=True).first.click()
    page.get_by_role("link", name=PATIENT).click()
    assert page.inner_text("h1") == PATIENT and page.locator("img, script").count() == 1
    assert PATIENT in shlex.split(page.inner_text("#command"))


def test_it_answers_only_its_own_address_and_never_writes(graph, explorer):
    listening = psutil.Process(explorer.pid).net_connections()
    assert {c.laddr.ip for c in listening if c.status == "LISTEN"} == {"127.0.0.1"}
    before = snapshot(graph)
    for refused in (
        explorer.get("/", token=[]),
        explorer.get("/complete", token="wröng"),
        explorer.get("/", host="elsewhere.invalid"),
        explorer.get("/query", method="POST"),
    ):
        assert refused.status in (400, 403, 405) and "trees" not in refused.text
    for cypher, reason in [
        ("MATCH (p:Patient) DETACH DELETE p", "read-only"),
        ("UNWIND range(1, 20000) AS n RETURN n", "more than 10,000 rows"),
        ("RETURN <b>", "Invalid input"),
    ]:
        answer = explorer.get("/query", cypher=cypher)
        assert answer.status == 400 and reason in answer.text and "<b>" not in answer.text
    assert "Did you mean KRAS" in explorer.get("/trajectory", pattern="KRAZ > TP53").text
    assert snapshot(graph) == before


def test_ten_readers_beside_a_load_get_whole_answers(graph, explorer, tmp_path, monkeypatch):
    monkeypatch.setattr(storing, "BATCH_ROWS", 100)
    path = table(tmp_path, *(row for n in range(200) for row in chain(f"N{n}", "KRAS", "TP53")))
    finished = threading.Event()

    def pooled():
        table = saved(explorer, "/trajectory", pattern="KRAS > TP53", cancer_type="LUAD")
        return tuple(table[["assayed", "supporting"]].iloc[-1])

    def keep_asking():
        seen = {pooled()}
        while not finished.wait(0.5):
            seen.add(pooled())
        return seen | {pooled()}

    with ThreadPoolExecutor(10) as pool:
        readers = [pool.submit(keep_asking) for _ in range(10)]
        try:
            graph.load(path, "new", cancer_type="LUAD")
        finally:
            finished.set()
    for reader in readers:
        assert {(225, 212)} <= reader.result() <= {(25, 12), (225, 212)}
