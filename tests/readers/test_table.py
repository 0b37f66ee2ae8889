import pytest

from turntax.core.errors import InputError
from turntax.readers.table import Row, decimal_mark, number, plain_lines, tables


def found(text):
    return [
        (table.header.names, [row.cells for row in table.rows])
        for table in tables(plain_lines(text), lambda names: "context" in names)
    ]


@pytest.mark.parametrize(
    "text",
    [
        "context,output\n1,2\n3,4",
        '\ufeff"Context", "OUTPUT"\r\n"1","2"\r\n\r\n,\r\n3,4\r\n',
        "My run\nsep=;\n\ncontext;output\n1;2\n3;4\nExported today",
        "context\toutput\n1\t2\n3\t4",
        "> | **context** | output |\n> |:--|--:|\n> | 1 | 2 |\n> | \x1b[32m3\x1b[0m | 4 |",
        "context | output\n--- | ---\n1 | 2\n3 | 4",
        "12:00 I | context | output |\n12:01 I | 1 | 2 |\n12:02 I | 3 | 4 |",
        "  context   output\n      1      2\n      3      4",
    ],
)
def test_a_table_is_the_same_however_it_was_saved(text):
    assert found(text) == [(["context", "output"], [["1", "2"], ["3", "4"]])]


def test_each_header_starts_a_table():
    assert found("context,a\n1,2\ncontext;b\n3;4") == [
        (["context", "a"], [["1", "2"]]),
        (["context", "b"], [["3", "4"]]),
    ]


def test_an_endless_line_is_no_row():
    assert found("context,a\n" + "9" * 200_000 + ",1") == [(["context", "a"], [])]


def test_a_short_row_has_empty_cells():
    assert [Row(1, ["a"]).cell(column) for column in (0, 1)] == ["a", ""]


@pytest.mark.parametrize(
    ("cell", "neighbours", "whole", "expected"),
    [
        ("17.5", [], False, 17.5),
        ("17,5", [], False, 17.5),
        ("0,125", [], False, 0.125),
        ("1.5E+03", [], False, 1500),
        ("1,234.5", [], False, 1234.5),
        ("1.234,5", [], False, 1234.5),
        ("1,31,072", [], True, 131072),
        ("32\u202f768", [], True, 32768),
        ("32'768", [], True, 32768),
        ("4,096", [], True, 4096),
        ("4.096", [], True, 4096),
        ("8.000", ["17,5"], True, 8000),
        ("512.000", ["4096.000"], True, 512),
        ("17.150", [], False, 17.15),
        ("17,150", ["18,2"], False, 17.15),
        ("1,473", ["262.5"], False, 1473),
        ("1.473", ["262,5"], False, 1473),
        ("−3", [], False, -3),
        *[(cell, [], False, None) for cell in ("", "n/a", "nan", "inf", "1e999", "1,2,3", ".", "12 ms")],
    ],
)
def test_numbers(cell, neighbours, whole, expected):
    assert number(cell, 1, decimal_mark([cell, *neighbours]), whole) == expected


@pytest.mark.parametrize(("cell", "separator"), [("1,473", "\t"), ("1.473", ";")])
def test_a_number_with_two_readings_is_refused(cell, separator):
    with pytest.raises(InputError, match=r"Line 7: .* could be 1473 or 1\.4730"):
        number(cell, 7, decimal_mark([cell], separator))


@pytest.mark.parametrize("cell", ["1.024E+03", "1,024E+03", "1.024e3"])
def test_the_mark_before_an_exponent_is_a_decimal_one(cell):
    assert number(cell, 1, whole=True) == number(cell, 1) == 1024
