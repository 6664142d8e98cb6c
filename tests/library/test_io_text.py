"""Text, lines, numbers and tables, as people save them."""

import csv
import io
import os
import subprocess

import numpy as np
import pytest
from harness import queue, random_items, use

FILES = '[params]\ninput = ""\noutput = ""\n'
TEXT = "first é 漢 😀\n\n  third\t\n" + "a long line " * 9000 + "\nlast\n"
SAVED = {
    "clean": TEXT.encode(),
    "mark": TEXT.encode("utf-8-sig"),
    "crlf": TEXT.replace("\n", "\r\n").encode(),
    "cr": TEXT.replace("\n", "\r").encode(),
    "no end": TEXT[:-1].encode(),
    "notepad": TEXT.replace("\n", "\r\n").encode("utf-16"),
    "big-endian": ("\ufeff" + TEXT).encode("utf-16-be"),
    "utf-32": TEXT.encode("utf-32"),
    "big-endian utf-32": ("\ufeff" + TEXT).encode("utf-32-be"),
}


def reading(danbi, kernel, item_type, **params):
    text = FILES + use("read", kernel, item_type, path="$input", **params)
    text += use("write", "io.write", item_type or "u8", path="$output")
    return danbi.graph(text + queue("read.out", "write.in"))


def writing(danbi, kernel, item_type, **params):
    text = FILES + use("read", "io.read", item_type, path="$input")
    text += use("write", kernel, item_type, path="$output", **params)
    return danbi.graph(text + queue("read.out", "write.in"))


def test_text_and_lines_are_the_same_however_they_were_saved(danbi):
    text = reading(danbi, "io.read_text", None)
    lines = (
        FILES + use("read", "io.read_lines", path="$input") + use("write", "io.write_lines", path="$output")
    )
    lines = danbi.graph(
        lines + queue("read.out_sizes", "write.in_sizes") + queue("read.out", "write.in"), "lines"
    )
    for name, saved in SAVED.items():
        assert text.on(saved, workers=[2]) == lines.on(saved, workers=[2]) == TEXT.encode(), name
    for saved, clean in {
        b"": b"",
        b"a": b"a\n",
        b"\n": b"\n",
        b"\xff\xfe": b"",
        b"+/v8-": b"+/v8-\n",
    }.items():
        assert text.on(saved, workers=[1]) == lines.on(saved, workers=[1]) == clean


@pytest.mark.parametrize("kernel", ["io.read_text", "io.read_csv", "io.read_numbers"])
def test_text_that_is_not_valid_is_refused_with_its_line_and_the_setting(danbi, kernel):
    graph = reading(danbi, kernel, None if kernel == "io.read_text" else "f64")
    for saved, line in {
        "x\n1\n".encode("utf-16-le"): 1,
        "x\n1\n".encode("utf-16-be"): 1,
        "x\r\n1\r# Köln\n2\n".encode("latin-1"): 3,
        b"1\n" * 100_000 + "# café".encode("latin-1"): 100_001,
    }.items():
        result = graph.attempt(input="-", stdin=saved)
        assert result.returncode == 1, result.stderr
        assert f"standard input, line {line}: this is not valid utf-8 text" in result.stderr
        assert "set `encoding`" in result.stderr and ("zero byte" in result.stderr) == (0 in saved)
    for damage in (b"\x00\xd8a\x00", b"a"):
        result = graph.attempt(input="-", stdin="1\n".encode("utf-16") + damage)
        assert result.returncode == 1 and "line 2: this is not valid UTF-16LE text" in result.stderr


def test_a_file_with_no_mark_has_the_encoding_that_is_set(danbi):
    text = FILES + 'encoding = ""\n' + use("read", "io.read_lines", path="$input", encoding="$encoding")
    text += use("write", "io.write_lines", path="$output") + queue("read.out_sizes", "write.in_sizes")
    graph = danbi.graph(text + queue("read.out", "write.in"))
    for encoding, words in {
        "utf-16le": TEXT,
        "utf-16be": TEXT,
        "latin-1": "Köln\n",
        "windows-1252": "€" * 100_000 + "\n",
        "shift_jis": "漢字 \n" * 30_000,
    }.items():
        for saved in (words.encode(encoding), words.encode("utf-8-sig")):
            assert graph.on(saved, workers=[2], encoding=encoding) == words.encode(), encoding
    for name in ("latin-99", ""):
        result = graph.attempt(input="-", stdin=b"a", encoding=name)
        assert result.returncode == 1 and f'there is no `encoding` "{name}"' in result.stderr


def test_a_pipe_may_cut_a_character_anywhere(danbi):
    saved = "a😀\r\nb".encode("utf-16")
    # In packet mode each write is one read.
    source, sink = os.pipe2(os.O_DIRECT)
    for byte in saved:
        os.write(sink, bytes([byte]))
    os.close(sink)
    command = [*reading(danbi, "io.read_text", None).command, "--param", "input=-", "--param", "output=-"]
    output = subprocess.check_output(command, stdin=source, cwd=danbi.folder, env=danbi.environment)
    os.close(source)
    assert output == "a😀\nb\n".encode()


@pytest.mark.parametrize("item_type", ["f32", "f64", "i64", "u64"])
def test_numbers_survive_being_text(danbi, item_type):
    kind = random_items(item_type, 1).dtype
    items = np.frombuffer(random_items("u8", 3000 * kind.itemsize), kind)
    items = np.where(np.isnan(items), np.inf, items).astype(kind) if kind.kind == "f" else items
    text = writing(danbi, "io.write_numbers", item_type, columns=3).on(items)
    assert np.array_equal(np.loadtxt(io.BytesIO(text), kind), items.reshape(-1, 3))
    assert np.array_equal(reading(danbi, "io.read_numbers", item_type).on(text, item_type), items)


TABLE = [1.5, -2, 3, 1234.25]
TABLES = {
    "clean": "x,y\n1.5,-2\n3,1234.25\n",
    "no header": "1.5,-2\n3,1234.25",
    "semicolons": "x;y\r\n1,5;-2\r\n3;1.234,25\r\n",
    "tabs": "x value\ty value\n1,5\t-2\n3\t1234,25\n",
    "blanks": "  x   y\n  1.5  -2\n  3\t1234.25\n",
    "blank rows": "\nx,y\n\n1.5,-2\n,\n  \n3,1234.25\n\n",
    "title": "Results of the second run, as measured\n\nx,y\n1.5,-2\n3,1234.25\n",
    "comments": '# 5" pipe, 1, 2\nx,y\n1.5,-2\n# more\n3,1234.25\n',
    "quotes": '"x","y, in\n""m"""\n"1.5","\u22122"\n"3","1,234.25"\n',
    "joined files": "\ufeffx,y\n1.5,-2\n\ufeff3,1234.25\n",
    "swiss": "x;y\n1.5;-2\n3;1\u2019234.25\n",
    "padded": "sep=,\nx, y,\n 1.5 , -2,\n+3e0, 1234.25,\n",
}


@pytest.mark.parametrize("kernel", ["io.read_csv", "io.read_numbers"])
def test_a_table_is_the_same_however_it_was_saved(danbi, kernel):
    graph = reading(danbi, kernel, "f64")
    for name, text in TABLES.items():
        assert list(graph.on(text.encode(), "f64", workers=[2])) == TABLE, name
    assert list(graph.on("Wert\n1,5\n2\n".encode("utf-16"), "f64", workers=[2])) == [1.5, 2]
    assert np.array_equal(graph.on(b"NA,1\n2,3", "f64", workers=[2]), [np.nan, 1, 2, 3], equal_nan=True)
    assert list(graph.on(b"7", "f64", workers=[2])) == [7]
    assert list(graph.on(b"", "f64", workers=[2])) == []


@pytest.mark.parametrize(
    ("item_type", "text", "cause"),
    [
        ("f64", "1,5\n2,5\n", 'line 1: "1,5" may be one number or two'),
        ("f64", "x\ty\n1,234\t2\n", 'line 2: the comma in "1,234" may mark decimals or thousands'),
        ("f64", "x\n10,200\n", 'line 2: the comma in "10,200" may mark decimals, thousands or a second'),
        ("u8", "x\n1,234\n", 'line 2: the comma in "1,234" may mark decimals, thousands or a second'),
        ("f64", "1.234;2\n0,5;3\n", "line 2: \"0,5\" does not have the decimal mark '.' of line 1"),
        ("f64", "x,y\n1,2\n3,four\n", 'line 3: "four" is no number'),
        ("f64", "x,y\n1,2\n#DIV/0!,4\n", 'line 3: "#DIV/0!" is no number'),
        (
            "f64",
            "x,y\n1,2\n3,\x1b[1m" + "é" * 30,
            'line 3: "?[1m' + "é" * 18 + '..." is no number; correct it',
        ),
        ("f64", "x,y\n#DIV/0!,2\n3,4\n", "line 3: column 1 has the number 3 here, but text in the row above"),
        ("f64", "x,y\n1,2\n3\n", "line 3: the row ends before column 2"),
        ("f64", "x,y\n1,2\n3,4,5\n", "line 3: the row has 3 cells"),
        ("f64", 'x,y\n1,2\n3,"4\n', "line 3: a quote is not closed"),
        ("f64", "x,y\n1,1e999\n", "line 2: 1e999 is too large"),
        ("u8", "1,256\n", "line 1: 256 is out of the range"),
        ("u8", "1,-1\n", "line 1: -1 is out of the range"),
        ("u8", "1,2.5\n", "line 1: 2.5 is no whole number"),
        ("u8", "x,y\n1,2\n,3\n", "line 3: a number is missing"),
    ],
)
def test_a_bad_table_is_refused_with_its_line(danbi, item_type, text, cause):
    (danbi.folder / "table.csv").write_text(text)
    result = reading(danbi, "io.read_csv", item_type).attempt(input="table.csv")
    assert result.returncode == 1 and f"table.csv, {cause}" in result.stderr, result.stderr


def test_gaps_near_the_top_lose_no_row(danbi):
    graph, nan = reading(danbi, "io.read_csv", "f64"), np.nan
    for text, expected in {
        b"v\n1\nNA\n3\n": [1, nan, 3],
        b"1\nNA\n3\n": [1, nan, 3],
        b"a,b\n1,NA\nNA,NA\n3,4\n": [1, nan, nan, nan, 3, 4],
        b"a\tb\nNA\tNA\n1\t2\n": [nan, nan, 1, 2],
        b"day,heat\nMon,5\nTue,\nWed,7\n": [5, nan, 7],
        b"day;heat\nMon;\nTue;6\n": [nan, 6],
        b"Title,,\n,a,b\n0,1,2\n": [0, 1, 2],
    }.items():
        assert np.array_equal(graph.on(text, "f64", workers=[2], warns=True), expected, equal_nan=True), text
    result = graph.attempt(input="-", stdin=b"v\n5\noops\n7\n")
    assert result.returncode == 1 and 'line 3: "oops" is no number' in result.stderr
    assert "taken for one number" in graph.attempt(input="-", stdin=b"points\n10 200\n").stderr


def test_columns_are_chosen_by_name_or_number(danbi):
    text = "Sales, 2024\nCity;2023;Größe\nNew York;1;2,5\nRom;;NA\n".encode()
    chosen = reading(danbi, "io.read_csv", "f64", columns="größe, 2023").on(text, "f64")
    assert np.array_equal(chosen, [2.5, 1, np.nan, np.nan], equal_nan=True)
    text = b"Sales, 2024\ncity,a,b\nNew York,1,2\nRome,3,4\n"
    assert list(reading(danbi, "io.read_csv", "f64", columns="3").on(text, "f64")) == [2, 4]
    result = reading(danbi, "io.read_csv", "f64").attempt(input="-", output="-", stdin=text)
    assert list(np.frombuffer(result.stdout)) == [1, 2, 3, 4] and "column 1 is left out" in result.stderr
    result = reading(danbi, "io.read_csv", "f64", columns="c").attempt(input="-", stdin=text)
    assert result.returncode == 1 and 'no header that names the columns "c"' in result.stderr
    assert 'the nearest is line 2, "city,a,b"' in result.stderr


def test_columns_are_found_in_any_capitals_and_in_a_western_code_page(danbi):
    graph = reading(danbi, "io.read_csv", "f64", columns="höhe in m, -3 dB")
    text = "Ort;HÖHE\xa0IN M;'-3 dB\r\nKöln;1\xa0234,5;2\r\n"
    for encoding in ("utf-8", "utf-16"):
        assert list(graph.on(text.encode(encoding), "f64", workers=[2])) == [1234.5, 2], encoding
    assert "line 1: this is not valid utf-8" in graph.attempt(input="-", stdin=text.encode("cp1252")).stderr
    graph = reading(danbi, "io.read_csv", "f64", columns="höhe in m, -3 dB", encoding="cp1252")
    assert list(graph.on(text.encode("cp1252"), "f64", workers=[2])) == [1234.5, 2]


def test_a_row_of_units_is_no_data(danbi):
    text = b"day,heat,rain\n,K,mm\nMon,5,6\nTue,7,8\n"
    for columns in ("", "heat, rain"):
        result = reading(danbi, "io.read_csv", "f64", columns=columns).attempt(
            input="-", output="-", stdin=text
        )
        assert list(np.frombuffer(result.stdout)) == [5, 6, 7, 8]
        assert 'line 2: ",K,mm" is taken for units' in result.stderr


@pytest.mark.parametrize("kernel", ["io.read_csv", "io.read_numbers"])
def test_a_point_between_semicolons_draws_a_warning_until_a_cell_bears_it_out(danbi, kernel):
    graph = reading(danbi, kernel, "f64")
    result = graph.attempt(input="-", stdin=b"x;y\n7;1.250\n12.000;3\n")
    assert (
        'line 2: the point in "1.250" is taken for a decimal point, but may mark thousands' in result.stderr
    )
    assert list(graph.on(b"x;y\n7;1.250\n0.500;3\n", "f64", workers=[2])) == [7, 1.25, 0.5, 3]


def test_a_decimal_mark_settles_what_is_ambiguous(danbi):
    assert list(reading(danbi, "io.read_csv", "f64", decimal=",").on(b"1,5\n1.234\n", "f64")) == [1.5, 1234]
    assert list(reading(danbi, "io.read_csv", "f64", decimal=".").on(b"1,5\n", "f64")) == [1, 5]


def test_a_written_table_is_csv_and_its_header_stays_text(danbi):
    graph = writing(danbi, "io.write_csv", "f32", header='=1+1, "a;""b"', separator=";", decimal=",")
    rows = csv.reader(io.StringIO(graph.on(np.float32([0.1, -2, 1e20, np.nan])).decode()), delimiter=";")
    assert list(rows) == [["'=1+1", 'a;"b'], ["0,1", "-2"], ["1e+20", "nan"]]
    result = graph.attempt(input="-", output="-", stdin=np.float32([1]).tobytes())
    assert result.stdout.endswith(b"\n1\n") and "has 1 of 2 numbers" in result.stderr
    assert "cannot write /dev/full" in graph.attempt(output="/dev/full").stderr


def test_no_name_in_a_header_becomes_a_formula_or_a_comment(danbi):
    names = ["#1", " =A1", "\uff1dA1", "@a", "a|b", "비 "]
    graph = writing(danbi, "io.write_csv", "f64", header=",".join(f'"{name}"' for name in names))
    text = graph.on(np.arange(6.0), workers=[1])
    assert next(csv.reader(io.StringIO(text.decode()))) == ["#1", "' =A1", "'\uff1dA1", "'@a", "a|b", "비 "]
    assert list(reading(danbi, "io.read_csv", "f64", columns="@a, #1").on(text, "f64", workers=[1])) == [3, 0]


def test_a_folder_is_listed_in_order(danbi):
    for name in ["b.png", "a é.PNG", "c.txt", ".hidden.png", "inner.png/d.png", ".git/e.png"]:
        (danbi.folder / "pictures" / name).parent.mkdir(parents=True, exist_ok=True)
        (danbi.folder / "pictures" / name).touch()
    text = (
        FILES + "deep = false\n" + use("list", "io.list", path="$input", pattern="*.png", recursive="$deep")
    )
    text += use("write", "io.write_lines") + queue("list.out_sizes", "write.in_sizes")
    graph = danbi.graph(text + queue("list.out", "write.in"))
    assert graph.run(input="pictures/").decode() == "pictures/a é.PNG\npictures/b.png\n"
    assert graph.run(input="pictures", deep=True).endswith(b"b.png\npictures/inner.png/d.png\n")
    assert "cannot list absent" in graph.attempt(input="absent").stderr


@pytest.mark.parametrize("order", [1, -1])
def test_a_listed_file_is_not_overwritten(danbi, order):
    (danbi.folder / "notes").mkdir()
    (danbi.folder / "notes/a.txt").write_text("precious")
    kernels = [use("list", "io.list", path="notes"), use("write", "io.write_lines", path="notes/a.txt")]
    queues = queue("list.out_sizes", "write.in_sizes") + queue("list.out", "write.in")
    result = danbi.graph("".join(kernels[::order]) + queues).attempt()
    assert result.returncode == 1 and "a.txt is both an input and an output" in result.stderr
    assert (danbi.folder / "notes/a.txt").read_text() == "precious"
