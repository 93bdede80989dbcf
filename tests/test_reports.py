"""Reports are read as a reader meets them: in a browser."""

import re
from base64 import b64decode
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from evotrail.model.errors import InputError
from evotrail.model.statuses import Status
from evotrail.report.ascetic import network
from evotrail.report.canvas import Canvas
from evotrail.report.graphs import Arrow, Node, draw_graph
from evotrail.report.tables import PageTable
from tests.conftest import cli
from tests.helpers import chain, table, write
from tests.pages import assert_fits_every_width, assert_shows, cells_of, downloaded, section

GENE = "<script>alert(1)</script>"
PATIENT = "</script><img/src=x>"
SUBJECTS = {
    "ten": {"run": "ten", "ids": True},
    "large": {"run": "large"},
    "network": {"run": "network"},
    "odd": {"run": "odd", "patients": [PATIENT], "ids": True},
    "ten-study": {"study": "ten"},
    "large-study": {"study": "large", "tracks": "os_months,os_event"},
    "odd-study": {"study": "odd", "patients": [PATIENT], "ids": True},
    "all": {"all": True},
    "odd-all": {"all": True, "study": "odd", "ids": True},
}

# A text's box includes the font's leading, which neighbouring lines may share.
BAD_LABELS = """() => [...document.querySelectorAll("figure svg")].flatMap((svg) => {
  const frame = svg.getBoundingClientRect();
  const boxes = [...svg.querySelectorAll("text")]
    .map((t) => [t.textContent, t.getBoundingClientRect()]);
  const shared = (a, b, low, high) => Math.min(a[high], b[high]) - Math.max(a[low], b[low]);
  return boxes.flatMap(([text, a], n) => [
    ...(a.left < frame.left || a.right > frame.right || a.top < frame.top || a.bottom > frame.bottom
      ? [`clipped: ${text}`] : []),
    ...boxes.slice(0, n)
      .filter(([, b]) => shared(a, b, "left", "right") > 1.5 && shared(a, b, "top", "bottom") > 1.5)
      .map(([other]) => `${text} covers ${other}`),
  ]);
})"""


def large_cohort(folder):
    """2,500 patients of three kinds, whose survival depends on the kind."""
    random = np.random.default_rng(0)
    kinds = [("TP53", "ATRX", "NF1"), ("KRAS", "STK11", "KEAP1"), ("EGFR", "TP53", "RB1")]
    rows, clinical = [], ["PATIENT_ID OS_MONTHS OS_STATUS"]
    for n in range(2_500):
        rows += chain(f"L{n}", *kinds[n % 3][: random.integers(2, 4)])
        clinical.append(f"L{n} {1 + random.exponential(10 * 2 ** (n % 3)):.1f} {int(n % 5 > 0)}")
    return table(folder, *rows, name="large.tsv"), write(folder, "clinical.tsv", *clinical)


@pytest.fixture(scope="module")
def graph(module_db, tmp_path_factory):
    db, folder = module_db, tmp_path_factory.mktemp("inputs")
    db.simulate(folder / "ten", patients=10, seed=1, same_clone=0.3, passengers=2)
    db.load(folder / "ten" / "alterations.tsv", "ten", cancer_type="x")
    db.revolver("ten", name="ten", jackknife=20, groups=2, permutations=49, jobs=1)

    cohort, clinical = large_cohort(folder)
    db.load(cohort, "large", cancer_type="x", clinical=clinical)
    db.revolver("large", name="large", restarts=0, jackknife=2, permutations=49, jobs=1)
    db.ascetic("large", name="network", resamples=2, confidence=2, jobs=1)
    db.signatures("network", permutations=199)

    rows = [*chain(PATIENT, GENE, "TP53", "ATRX"), *chain("P2", GENE, "TP53")]
    rows += [*chain("P3", "ATRX", "TP53"), *chain("P4", "TP53", "ATRX")]
    db.load(table(folder, *rows), "odd", cancer_type="x", keep_names=True)
    db.revolver("odd", name="odd", jackknife=0, jobs=1)
    return db


@pytest.fixture(scope="module")
def reports(graph, tmp_path_factory):
    folder = tmp_path_factory.mktemp("reports")
    for name, subject in SUBJECTS.items():
        graph.report(**subject, out=folder / f"{name}.html")
    return folder


@pytest.fixture
def visit(page, reports):
    """Every visit must stay free of errors, alerts and requests."""
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.on("dialog", lambda dialog: (page.errors.append(dialog.message), dialog.dismiss()))
    visited = []

    def go(name):
        visited.append((reports / f"{name}.html").as_uri())
        page.goto(visited[-1])

    yield go
    assert page.errors == page.outside == []
    assert {url.partition("#")[0] for url in requests if url.startswith(("file:", "http"))} == {
        *visited
    }


def texts(figure):
    return [text.get_text() for axes in figure.axes for text in axes.texts]


@pytest.mark.parametrize("name", SUBJECTS)
def test_nothing_is_covered_clipped_or_out_of_view(page, visit, name):
    visit(name)
    assert page.locator("figure svg text").count() > 5
    assert_fits_every_width(page)
    assert page.evaluate(BAD_LABELS) == []
    assert page.locator("h2").all_inner_texts()[-2:] == ["Provenance", "Methods"]


def test_the_measure_finds_bad_labels(page):
    labels = '<text y="20">one</text><text y="24">two</text><text x="90" y="50">three</text>'
    page.set_content(f'<figure><svg width="100" height="60">{labels}</svg></figure>')
    assert page.evaluate(BAD_LABELS) == ["two covers one", "clipped: three"]


def test_a_dense_graph_keeps_every_label():
    arrows = [Arrow(a, b, f"{a} to {b}") for a in range(5) for b in range(5) if a != b]
    canvas = Canvas()
    draw_graph(canvas, 0, 0, {n: Node(str(n)) for n in range(5)}, arrows)
    assert set(texts(canvas.finish())) >= {arrow.label for arrow in arrows}


@pytest.mark.parametrize("width", [1280, 390])
def test_the_search_takes_genes_patterns_and_statuses(page, visit, width):
    page.set_viewport_size({"width": width, "height": 900})
    visit("all")
    listed = section(page, "Trajectories")
    everything = cells_of(listed)

    def found(typed):
        listed.get_by_role("searchbox").fill(typed)
        return cells_of(listed)["pattern"].tolist()

    assert set(found("kras")) == {"KRAS > STK11", "KRAS > KEAP1"}
    assert listed.get_by_role("status").inner_text() == f"2 of {len(everything)} rows"
    assert found("TP53 > ATRX") == found("ATRX, tp53") == ["TP53 > ATRX"]
    with_status = everything["pattern"][everything["status"] == "one study only"].tolist()
    assert with_status and found("one study only") == with_status
    assert found("nothing") == [] and found("") == everything["pattern"].tolist()


def test_the_map_explains_its_colours_and_says_where_it_ends(graph, page, visit, tmp_path):
    visit("all")
    listed = section(page, "Trajectories")
    assert set(listed.locator(".legend dt").all_inner_texts()) == set(Status)
    colours = "cells => cells.map((cell) => getComputedStyle(cell).backgroundColor)"
    explained = set(listed.locator(".legend span").evaluate_all(colours))
    assert set(listed.locator("td[class^=shade]").evaluate_all(colours)) <= explained
    assert "all the pairs that any patient shows" in listed.inner_text()
    graph.report(all=True, top=2, out=tmp_path / "cut.html")
    assert re.search("left out", (tmp_path / "cut.html").read_text().partition("<h2>Traj")[2][:400])


def test_a_trajectory_has_an_address_and_back_closes_it(graph, page, visit):
    visit("all")
    evidence, detail = graph.trajectory("TP53 > ATRX"), page.locator("#detail")
    page.get_by_role("link", name="TP53 > ATRX").click()
    assert detail.locator(".findings p").all_inner_texts() == evidence.attrs["answer"]
    address = page.url
    page.go_back()
    section(page, "Trajectories").wait_for()
    assert not detail.is_visible()

    page.goto("about:blank")
    page.goto(address)
    assayed = evidence[evidence["assayed"] > 0]
    assert_shows(section(page, "Evidence"), assayed, whole=False)
    assert_shows(section(page, "Where the carriers went"), assayed, whole=False)
    assert_fits_every_width(page)
    assert page.evaluate(BAD_LABELS) == []
    columns = ["study", "carrying", "supporting", "reverse"]
    answer = graph.query(detail.locator("pre").inner_text())
    assert answer[columns].values.tolist() == assayed[columns].values.tolist()[:-1]


def test_a_table_sorts_and_is_saved_whole_and_so_is_a_figure(graph, page, visit):
    visit("large")
    edges, supported = graph.show("large").query("supported"), section(page, "Supported edges")
    for ascending in (True, False):
        supported.get_by_role("button", name="Patients").click()
        expected = edges["patients"].sort_values(ascending=ascending)
        assert cells_of(supported)["patients"].astype(int).tolist() == expected.tolist()
    saved = pd.read_csv(downloaded(page, supported.get_by_role("link", name="CSV")))
    assert saved["expected"].tolist() == pytest.approx(edges["expected"].tolist(), rel=1e-12)
    drawing = ElementTree.parse(downloaded(page, supported.get_by_role("button", name="SVG")))
    assert "KRAS" in drawing.getroot().itertext()


def test_only_those_who_ask_get_patients_ids(graph, page, visit, reports):
    for name in ("large", "network", "large-study", "all", "ten-study"):
        html = (reports / f"{name}.html").read_text()
        saved = b"".join(map(b64decode, re.findall(r'text/csv;base64,([^"]*)', html))).decode()
        assert not re.search(r"(?m)[>,]L\d+[<,]|[>,]P0*\d+[<,]", html + saved), name
    visit("ten")
    members, edges = graph.show("ten", "groups"), graph.show("ten", "group-edges")
    for group in (1, 2):
        assert_shows(
            page.locator("details", has_text=f"Patients of group {group}").first,
            members.query(f"group == {group}"),
        )
        assert_shows(
            page.locator("details", has_text=f"Edges of group {group}").first,
            edges.query(f"group == {group}"),
        )


def test_a_report_opens_with_its_findings(graph, page, visit):
    visit("network")
    groups = graph.show("network", "signatures")
    assert re.search(
        rf"Group 1 .* fares best, and group {len(groups)} ", page.inner_text(".findings")
    )
    assert_shows(section(page, "Signatures"), groups, whole=False)
    assert "Median months" in section(page, "Signatures").locator("th").all_inner_texts()
    for name, words in [
        ("large", "More patients than chance"),
        ("all", "significant, but"),
        ("large-study", "TP53 (1,667)"),
    ]:
        visit(name)
        assert words in page.inner_text(".findings")


def test_a_median_that_is_not_reached_says_so():
    assert [
        row[0].text for row in PageTable(pd.DataFrame({"median_months": [3.5, None]})).rows()
    ] == [
        "3.5",
        "not reached",
    ]


def test_a_network_shows_the_ranked_genes_that_have_no_edge():
    ranking = pd.DataFrame({"alteration": [*"ABCD"], "rank": [0, 1, 1, None], "patients": 5})
    edges = pd.DataFrame({"from": ["A"], "to": ["B"], "confidence": [1.0]})
    assert {"A\n5", "B\n5", "C (5)"} <= set(texts(network(ranking, edges)))
    assert "A (5)" in texts(network(ranking, edges[:0]))


def test_markup_in_a_name_stays_text_in_the_map(graph, page, visit):
    visit("odd-all")
    page.get_by_role("link", name=f'"{GENE}" > TP53').click()
    detail = page.locator("#detail")
    assert detail.locator("h1").inner_text() == f'"{GENE}" > TP53'
    assert cells_of(section(page, "Patients"))["patient"].tolist() == [PATIENT, "P2"]
    assert graph.query(detail.locator("pre").inner_text()).values.tolist() == [["odd", 2, 2, 0]]
    assert page.locator("img, script").count() == 1  # the page's own script


@pytest.mark.parametrize("name", ["odd", "odd-study"])
def test_markup_in_a_name_stays_text(page, visit, name):
    visit(name)
    assert page.locator("script, img").count() == 1
    assert {GENE, PATIENT} <= set(page.locator("svg text").all_text_contents())
    assert GENE in page.locator("td").all_text_contents()


@pytest.mark.parametrize(
    "run, tables",
    [
        (
            "ten",
            {
                "Subgroups": "subgroups",
                "Divergence": "divergence",
            },
        ),
        ("network", {"Network": "edges", "Ranking": "ranking"}),
    ],
)
def test_a_runs_tables_are_those_of_show(graph, page, visit, run, tables):
    visit(run)
    for title, name in tables.items():
        assert_shows(section(page, title), graph.show(run, name))


def test_findings_are_set_apart_from_hypotheses(graph, page, visit):
    visit("large")
    edges = graph.show("large")
    assert_shows(section(page, "Supported edges"), edges[edges["supported"]])
    visit("ten")
    assert_shows(section(page, "Hypotheses"), graph.show("ten").query("not supported"))


def test_figures_carry_the_numbers_of_show(graph):
    edges = graph.show("large", "group-edges").query("group == 1")
    labels = {
        f"{n} · {share:.0%}" for n, share in edges[["patients", "stability"]].itertuples(False)
    }
    assert labels <= set(texts(graph.figure("group", run="large", group=1)))

    sizes = graph.show("network", "signatures")["patients"]
    at_risk = graph.figure("survival", run="network").axes[1].texts
    at_start = [text.get_text() for text in at_risk if text.get_position()[0] == 0]
    assert at_start == [f"{size:,}" for size in sizes]
    assert "833 of 2,500" in texts(graph.figure("oncoprint", study="large"))


@pytest.mark.parametrize(
    "kind, options, suffix, start",
    [
        ("clusters", {"run": "ten"}, "svg", b"<?xml"),
        ("patient", {"patient": "odd/P2"}, "pdf", b"%PDF"),
        ("forest", {"pattern": "TP53 > ATRX"}, "png", b"\x89PNG"),
        ("map", {}, "pdf", b"%PDF"),
    ],
)
def test_a_figure_is_saved_in_the_format_of_its_name(graph, tmp_path, kind, options, suffix, start):
    path = tmp_path / f"figure.{suffix}"
    graph.figure(kind, **options, out=path)
    assert path.read_bytes().startswith(start)
    with pytest.raises(InputError, match="exists"):
        graph.figure(kind, **options, out=path)


def test_a_wrong_request_says_what_is_possible_and_leaves_no_file(graph, tmp_path):
    with pytest.raises(InputError, match=r"choose .*clusters"):
        graph.figure("survival", run="ten", out=tmp_path / "a.svg")
    with pytest.raises(InputError, match="must end in"):
        graph.figure("clusters", run="ten", out=tmp_path / "a.jpg")
    with pytest.raises(InputError, match="one subject"):
        graph.report("ten", study="ten", out=tmp_path / "a.html")
    assert not list(tmp_path.iterdir())


def test_a_report_overwrites_only_a_report(graph, tmp_path):
    path = tmp_path / "notes.html"
    path.write_text("<html>my notes</html>")
    with pytest.raises(InputError, match="--replace"):
        graph.report(study="odd", out=path)
    assert path.read_text() == "<html>my notes</html>"
    graph.report(study="odd", out=path, replace=True)
    graph.report(study="ten", out=path)
    assert "<h1>Study ten</h1>" in path.read_text("utf-8")


def test_the_commands(graph, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cli("report", "--study", "odd", "--patient", "P2")
    cli("figure", "divergence", "--run", "ten", "--out", "a.png")
    assert {path.name for path in tmp_path.iterdir()} == {"odd.html", "a.png"}
