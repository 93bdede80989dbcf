"""The plain table's layout."""

import pandas as pd

from evotrail.cli.tables import Output, print_table


def printed(capsys, columns):
    print_table(pd.DataFrame(columns), Output.table)
    return capsys.readouterr().out.splitlines()


def test_numbers_are_on_the_right_and_all_else_on_the_left(capsys):
    columns = {
        "gene": ["TP53", "EGFR amp"],
        "n": [7, 120],
        "share": [0.123456, None],
        "ok": [True, False],
    }
    assert printed(capsys, columns) == [
        "gene        n   share  ok",
        "--------  ---  ------  -----",
        "TP53        7  0.1235  true",
        "EGFR amp  120          false",
    ]


def test_wide_and_combining_characters_keep_the_columns_in_line(capsys):
    assert printed(capsys, {"名": ["肺腺癌", "Zoe\u0308", "🧬"], "数": [1, 2, 300]}) == [
        "名       数",
        "------  ---",
        "肺腺癌    1",
        "Zoe\u0308       2",
        "🧬      300",
    ]


def test_text_is_never_wrapped_cropped_or_read_as_markup(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "20")
    monkeypatch.setenv("FORCE_COLOR", "1")
    texts = ["[bold]x[/bold] [/] :smile:", "long " * 100 + "end"]
    lines = printed(capsys, {"[red]": [*texts, "a\nb\x1b[31m"]})
    assert lines == ["[red]", "-" * 40, *texts, r"a\nb\x1b[31m"]


def test_tables_with_no_rows(capsys):
    assert printed(capsys, {"gene": [], "n": []}) == ["gene  n", "----  -"]
    assert printed(capsys, {}) == []
