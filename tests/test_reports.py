"""Reports are read as a reader meets them: in a browser."""

import numpy as np
import pandas as pd
import pytest

from evotrail.model.errors import InputError
from evotrail.report.canvas import Canvas
from evotrail.report.graphs import Arrow, Node, draw_graph
from tests.conftest import cli
from tests.helpers import chain, table, write

GENE = "<script>alert(1)</script>"
PATIENT = "</script><img/src=x>"
SUBJECTS = {
    "ten": {"run": "ten"},
    "large": {"run": "large"},
    "network": {"run": "network"},
    "odd": {"run": "odd", "patients": [PATIENT]},
    "ten-study": {"study": "ten"},
    "large-study": {"study": "large"},
    "odd-study": {"study": "odd", "patients": [PATIENT]},
    "all": {"all": True, "top": 200},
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
    assert [url for url in requests if not url.startswith("data:")] == visited


def section(page, title):
    return page.locator("section", has=page.get_by_role("heading", name=title, exact=True))


def assert_shows(place, expected):
    """The table in `place` holds the frame's values, to three significant digits."""
    header, *rows = place.locator("table").evaluate(
        "table => [...table.rows].map((row) => [...row.cells].map((cell) => cell.textContent))"
    )
    assert len(rows) == len(expected) > 0
    assert set(header) >= set(expected.dropna(axis=1, how="all"))
    for name, cells in zip(header, zip(*rows, strict=True), strict=True):
        for cell, value in zip(cells, expected[name].tolist(), strict=True):
            if pd.isna(value):
                assert cell == "", name
            elif isinstance(value, bool):
                assert cell == ("yes" if value else "no"), name
            elif isinstance(value, float):
                assert float(cell) == pytest.approx(value, rel=0.005, abs=0), name
            else:
                assert cell == str(value), name


def texts(figure):
    return [text.get_text() for axes in figure.axes for text in axes.texts]


@pytest.mark.parametrize("name", [name for name in SUBJECTS if name != "all"])
def test_no_label_is_covered_or_clipped(page, visit, name):
    visit(name)
    assert page.locator("figure svg text").count() > 10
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


def test_the_search_narrows_the_map(page, visit):
    visit("all")
    shown = page.locator("#map tbody tr:visible button")
    everything = shown.all_inner_texts()
    page.fill("#search", "kras")
    assert set(shown.all_inner_texts()) == {"KRAS > STK11", "KRAS > KEAP1"}
    assert page.inner_text("#found") == f"2 of {len(everything)}"
    page.fill("#search", "ATRX, tp53")
    assert shown.all_inner_texts() == ["TP53 > ATRX"]
    page.fill("#search", "nothing")
    assert shown.count() == 0
    page.fill("#search", "")
    assert shown.all_inner_texts() == everything


def test_a_click_opens_the_numbers_of_trajectory(graph, page, visit):
    visit("all")
    page.fill("#search", "TP53 ATRX")
    row, detail = page.locator("#map tbody tr:visible"), page.locator("#detail")
    evidence = graph.trajectory(row.locator("button").inner_text())
    pooled = evidence.iloc[-1]
    assert row.locator(".cell").first.inner_text() == f"{pooled['supporting']}:{pooled['reverse']}"

    row.click()
    assert_shows(detail, evidence[evidence["assayed"] > 0])
    assert page.evaluate(BAD_LABELS) == []
    counts = f"{pooled['supporting']:,} : {pooled['reverse']:,}, of {pooled['carrying']:,}"
    assert f"{counts}  ({pooled['status']})" in detail.locator("svg text").all_text_contents()
    supporters = detail.locator("details").first
    assert supporters.locator("summary").inner_text() == f"supporting: {pooled['supporting']}"
    assert PATIENT in supporters.text_content()

    columns, studies = ["study", "supporting", "reverse"], evidence.iloc[:-1]
    ordered = studies[studies["supporting"] + studies["reverse"] > 0]
    answer = graph.query(detail.locator("pre").inner_text())
    assert answer[columns].values.tolist() == ordered[columns].values.tolist()
    detail.get_by_role("button", name="Close").click()
    assert not detail.is_visible()


def test_markup_in_a_name_stays_text_in_the_map(graph, page, visit):
    visit("all")
    page.fill("#search", "<script> TP53")
    page.click("#map tbody tr:visible")
    detail = page.locator("#detail")
    assert detail.locator("h2").inner_text() == f"{GENE} > TP53"
    assert detail.locator("details p").all_inner_texts() == [f"odd: {PATIENT}, P2"]
    assert graph.query(detail.locator("pre").inner_text()).values.tolist() == [["odd", 2, 0]]
    assert page.locator("img, script:not(#data)").count() == 1  # the map's own script


@pytest.mark.parametrize("name", ["odd", "odd-study"])
def test_markup_in_a_name_stays_text(page, visit, name):
    visit(name)
    assert page.locator("script, img").count() == 0
    assert {GENE, PATIENT} <= set(page.locator("svg text").all_text_contents())
    assert GENE in page.locator("td").all_text_contents()


@pytest.mark.parametrize(
    "run, tables",
    [
        (
            "ten",
            {
                "Subgroups": "subgroups",
                "Each group's trajectories": "group-edges",
                "Divergence": "divergence",
            },
        ),
        ("network", {"Network": "edges", "Ranking": "ranking", "Signatures": "signatures"}),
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
