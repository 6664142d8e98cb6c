"""table.parse and table.format against Python's csv, json and datetime."""

import csv
import io
import json
import math
import random
import struct
from datetime import UTC, datetime, timedelta, timezone

import pytest
from harness import queue, toml, use
from records import Record

ROW = Record("row", time="time", page_name=24, size="f64", status="i16")
SETTINGS = {
    "name": "log",
    "columns": "",
    "malformed": "fail",
    "time_format": "auto",
    "zone": "UTC",
    "cut": False,
    "header": True,
    "separator": "auto",
    "decimal": "auto",
    "encoding": "utf-8",
}
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
NOON = 1_714_564_800 * 10**9
HEADER = "time,page_name,size,status\n"
CLEAN = HEADER + "2024-05-01T12:00:00Z,/é,1.5,200\n2024-05-01T12:00:01Z,/b,2000.25,-404\n"
CLEAN_ROWS = [(NOON, "/é", 1.5, 200), (NOON + 10**9, "/b", 2000.25, -404)]
HOSTILE = [
    "",
    " a ",
    "=1+1",
    "'=x",
    "-5",
    "@a",
    "\tb",
    "\rc",
    "a\r\nb",
    '"',
    'a,"b";',
    "# x",
    "\\",
    "\1",
    "😀",
    "NA",
]


def program(danbi, kernel, record, settings):
    """Reads standard input, and writes standard output. With little `room`, the kernel gets few items at once."""
    types = ("u8", record.name) if kernel == "table.parse" else (record.name, "u8")
    text = "[params]\nroom = 1000000\n" + "".join(
        f"{key} = {json.dumps(each)}\n" for key, each in settings.items()
    )
    text += record.toml + getattr(record, "inner", "") + use("read", "io.read", types[0], path="-")
    text += f'[[kernel]]\nname = "tested"\nuse = "{kernel}"\ntype = "{record.name}"\n'
    text += f"params = {toml({key: f'${key}' for key in settings})}\n"
    text += use("write", "io.write", types[1], path="-")
    return danbi.graph(text + queue("read.out", "tested.in", '"$room"') + queue("tested.out", "write.in"))


def attempt(danbi, kernel, record, settings, data, room, params):
    """Gives the result, which must not depend on the workers or on where the stream is cut."""
    graph = program(danbi, kernel, record, settings)
    data = data.encode() if isinstance(data, str) else data
    results = [
        graph.attempt(stdin=data, workers=2, **params),
        graph.attempt(stdin=data, workers=8, room=room, **params),
    ]
    said = [[line for line in each.stderr.splitlines() if "log" in line] for each in results]
    assert results[0].returncode == results[1].returncode and said[0] == said[1]
    assert results[0].returncode != 0 or results[0].stdout == results[1].stdout
    return results[0]


def parse(danbi, data, record=ROW, room=3, **params):
    return attempt(danbi, "table.parse", record, SETTINGS, data, room, params)


def formatted(danbi, data, record=ROW, **params):
    settings = {"name": "", "columns": "", "decimal": "."}
    return attempt(danbi, "table.format", record, settings, data, 7, params)


def expect(result, rows, *warnings, record=ROW):
    assert result.returncode == 0, result.stderr
    assert repr(record.rows_of(result.stdout)) == repr(record.rows_of(record.bytes_of(rows)))
    assert result.stdout == record.bytes_of(rows)
    assert warnings or "warning" not in result.stderr, result.stderr
    for warning in warnings:
        assert warning in result.stderr


def random_rows(count):
    """Gives each row as Python's values, and as a record's."""
    generator = random.Random(1)
    for _ in range(count):
        zone = timezone(timedelta(minutes=generator.choice([0, -420, 345])))
        time = (EPOCH + timedelta(microseconds=generator.randrange(-9 * 10**15, 9 * 10**15))).astimezone(zone)
        page = "".join(
            generator.choices(
                ["a", "b", "/", "é", "😀", '"', ",", "\n", "\\", "x y"], k=generator.randrange(6)
            )
        )
        size = generator.choice(
            [round(generator.uniform(-1e4, 1e4), generator.randrange(12)), generator.expovariate(1e30), 7.0]
        )
        status = generator.randrange(-32768, 32768)
        yield (
            (time.isoformat(), page, size, status),
            ((time - EPOCH) // timedelta(microseconds=1) * 1000, page, size, status),
        )


@pytest.mark.parametrize("style", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL, "json"])
def test_what_python_writes_is_read_exactly(danbi, style):
    values, rows = zip(*random_rows(20_000))
    names = ["junk", "time", "page_name", "size", "status"]
    text = io.StringIO()
    if style == "json":
        for i, row in enumerate(values):
            junk = {"size": [1, {"time": None}, []], "\\": '"}'}
            text.write(json.dumps(dict(zip(names, (junk, *row))), ensure_ascii=i % 2, sort_keys=i % 3) + "\n")
    else:
        csv.writer(text, quoting=style).writerows([names, *((row[1], *row) for row in values)])
    expect(parse(danbi, text.getvalue(), room=1001), rows)


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r").rstrip().encode("utf-16"),
        "sep=;\n" + CLEAN.replace(",", ";").replace(".", ",").replace("2000", "2.000"),
        "Pages by time and size,,,\n\n# note\n" + CLEAN.replace("\n", "\n,,,\n\n# more\n") + "\x1a",
        CLEAN.replace(HEADER, ' TIME ,"Page Name",Size\xa0,status\n')
        .replace(",", " ,\t")
        .replace('" ,', '",'),
        CLEAN.replace(",", "\t").replace("200\n", "200\r\n\ufeff" + HEADER.replace(",", "\t")),
        CLEAN.replace("\n", ",\n"),
        '\ufeff {"Time": 1714564800, "page-name": "/\\u00e9", "size": "1.5", "status": 2e2}\r\n\r\n'
        '{"status":-404,"size":200025e-2,"page-name":"\\/b","Time":1714564801000}',
    ],
    ids=["notepad", "utf-16", "german", "titles", "blanks", "joined", "trailing", "json"],
)
def test_files_as_people_save_them(danbi, saved):
    expect(parse(danbi, saved), CLEAN_ROWS)


def test_columns_are_chosen(danbi):
    expect(
        parse(
            danbi, CLEAN.replace("page_name", "URL").replace("time", "ts"), columns="when|ts, page_name = url"
        ),
        CLEAN_ROWS,
    )
    expect(
        parse(danbi, ',"a\nb",1,2\n' + CLEAN.removeprefix(HEADER), header=False),
        [(None, "a\nb", 1, 2), *CLEAN_ROWS],
    )
    expect(parse(danbi, CLEAN.encode("cp1252"), columns="1,2,3,4", encoding="windows-1252"), CLEAN_ROWS)
    nested = '{"a": {"b": [5, {"c": 7}]}, "a.d": 2, "time": null, "page_name": [1, "x"]}\n'
    expect(parse(danbi, nested, columns="size=a.b[1].c, status=a.d"), [(None, '[1, "x"]', 7, 2)])
    late = '{"status": 1}\n{"status": 2, "URL": "/a"}\n{"status": 3, "URL": "/b", "Size": 4}\n'
    rows = [(None, "", math.nan, 1), (None, "/a", math.nan, 2), (None, "/b", 4, 3)]
    expect(parse(danbi, late, columns="page_name=path|url"), rows, 'no line has the member "time"')
    server = '::1 - - [01/May/2024:05:00:00 -0700] "GET /\\" [x] a" 200 - "-" "Agent (a; b)"\n'
    result = parse(danbi, server, header=False, separator="space", columns="4,5,7,6")
    expect(result, [(NOON, 'GET /" [x] a', math.nan, 200)])


def test_times(danbi):
    def times(cases, **params):
        text = HEADER + "".join(f'"{each}",,0,0\n' for each in cases)
        expect(parse(danbi, text, **params), [(each, "", 0, 0) for each in cases.values()])

    day = NOON - 12 * 3600 * 10**9
    times(
        {
            "2024-05-01": day,
            "2024/5/1 12:00": NOON,
            "20240501T140000+02": NOON,
            "2024-04-30T24:00:00z": day,
            "": None,
        }
    )
    times(
        {
            "2024-05-01 12:00:00,1234567891 UTC": NOON + 123456789,
            "1714564800.000000001": NOON + 1,
            str(NOON + 1): NOON + 1,
        }
    )
    times({"2024-05-01T14:00": NOON, "2024-05-01T12:00Z": NOON, "1.7145648e15": NOON}, zone="+02:00")
    times({"0": 0, "-1.5": -1_500_000, "20240501": 20240501 * 10**6}, time_format="ms")
    times(
        {"01.05.2024 02:00:00.25 PM": NOON + 250_000_000}, time_format="%d.%m.%Y %I:%M:%S.%f %p", zone="+0200"
    )


def test_malformed_rows_are_named_and_counted(danbi):
    good = "2024-05-01T12:00:00Z,/é,1.5,200\n"
    bad = {
        "2023-02-29,a,1,1": "is no time",
        "9999-12-31,a,1,1": "is no time",
        "01/02/2024,a,1,1": "`time_format` reads others",
        "2024-05-01,a,1x,1": "is no number",
        "2024-05-01,a,1,32768": "out of the range",
        "2024-05-01,a,1,1.5": "no whole number",
        "2024-05-01,a,1,": "`status` is missing",
        "2024-05-01,a,1": "3 of the table's 4 cells",
        "2024-05-01,a,b,1,1": "has 5 cells",
        "2024-05-01," + "é" * 12 + ",1,1": "has 24 bytes, and `page_name` holds 23",
        '2024-05-01,"GET /cut off': "quote is not closed",
    }
    for row, cause in bad.items():
        result = program(danbi, "table.parse", ROW, SETTINGS).attempt(
            stdin=f'{HEADER}\n,"\n",1,1\n{row}\n{good}'.encode()
        )
        assert result.returncode == 1 and "log, line 5: " in result.stderr and cause in result.stderr, row
    text = HEADER + "".join(f"{row}\n{good}" for row in bad) + good.replace("/é", '"/é"')
    expect(
        parse(danbi, text, malformed="skip"),
        CLEAN_ROWS[:1] * 12,
        "line 2: ",
        "line 10: ",
        "11 of 23 rows were malformed",
    )
    cut = parse(danbi, HEADER + "," + "é" * 12 + ",,true\n", cut=True)
    expect(cut, [(None, "é" * 11, math.nan, 1)], "1 text was cut")


def test_an_open_quote_costs_one_row_of_a_long_log(danbi):
    rows = "".join(f",,0,{i},{'x' * 100_000}\n" for i in range(700))
    text = HEADER.replace("\n", ",junk\n") + ',"cut\n' + rows + ',"a\nb",0,1,\n'
    wanted = [(None, "", 0, i) for i in range(700)] + [(None, "a\nb", 0, 1)]
    expect(
        parse(danbi, text, room=50_001, malformed="skip"), wanted, "line 2: a quote is not", "1 of 702 rows"
    )


def test_json_is_judged_as_python_judges_it(danbi):
    generator = random.Random(2)
    model = '{"status": 1, "x": [true, null, -0.5e+3, {"a": "\\u00e9\\n"}, {}], "y": "z"}'
    lines = [model]
    for _ in range(5000):
        place = generator.randrange(12, len(model))
        lines.append(
            model[:place]
            + generator.choice(["", *'{}[]":,\\.e-0 u\t'])
            + model[place + generator.randrange(2) :]
        )

    def status(line):
        try:
            return json.loads(line)["status"]
        except ValueError:
            return None

    statuses = [each for each in map(status, lines) if each is not None and each < 32768]
    result = parse(danbi, "\n".join(lines), room=333, malformed="skip")
    expect(
        result,
        [(None, "", math.nan, each) for each in statuses],
        'no line has the member "size"',
        "of 5001 rows",
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CLEAN.replace("status", "code"), 'the nearest is line 1, "time,page_name,size,code"'),
        (CLEAN.encode() + b"\xff\n", "line 4: this is not valid utf-8"),
        (HEADER + ',a,"1,234",1\n', "line 2: the comma in"),
        (CLEAN + ',a,"1,5",1\n', "line 4: \"1,5\" for `size` lacks the decimal mark '.'"),
        (HEADER + "x,a,1,1\n", "no row that is well-formed"),
        ('[\n{"status": 1}]', "one JSON array"),
        ('{"status": 1, "page_name": "\\ud800"}\n{"a": 1}\n{"a": ' + "[" * 500, "no row that is well-formed"),
    ],
    ids=["header", "bytes", "open", "marks", "all", "array", "json"],
)
def test_what_cannot_be_skipped(danbi, text, cause):
    result = parse(danbi, text, malformed="skip")
    assert result.returncode == 1 and cause in result.stderr


def test_what_is_written_reads_back_and_stays_text(danbi):
    rows = [row for _, row in random_rows(3000)]
    rows += [
        (None if i % 2 else NOON + 1, text, -1.5 if i % 3 else math.nan, -7) for i, text in enumerate(HOSTILE)
    ]
    data = ROW.bytes_of(rows)
    for params in ({}, {"name": "a.tsv"}, {"decimal": ","}, {"name": "a.JSONL"}):
        expect(parse(danbi, formatted(danbi, data, **params).stdout, room=1001), rows)

    table = list(csv.reader(io.StringIO(formatted(danbi, data).stdout.decode(), newline="")))
    assert table[0] == HEADER.strip().split(",")
    assert not any(row[1].lstrip(" \n").startswith(tuple("=+-@\t\r")) for row in table)
    assert table[-2] == ["2024-05-01T12:00:00.000000001Z", "😀", "-1.5", "-7"]
    lines = formatted(danbi, data, name="a.jsonl").stdout.splitlines()
    objects = [json.loads(line, parse_constant=pytest.fail) for line in lines]
    assert [each["page_name"] for each in objects] == [row[1] for row in rows]
    for each, row in zip(objects[:3000], rows):
        assert datetime.fromisoformat(each["time"]) == EPOCH + timedelta(microseconds=row[0] // 1000)


def test_what_json_cannot_hold_is_counted(danbi):
    result = formatted(
        danbi, ROW.bytes_of([(0, b"a\xff" + b"b" * 22, math.inf, 0)]), name="a.jsonl", columns="status=a.b"
    )
    assert json.loads(result.stdout) == {
        "time": "1970-01-01T00:00:00Z",
        "page_name": "a\ufffd" + "b" * 22,
        "size": None,
        "a.b": 0,
    }
    assert "1 text was no valid UTF-8" in result.stderr and "1 infinite number" in result.stderr
    assert formatted(danbi, b"", columns="=x").stdout == b"'=x,page_name,size,status\n"


def test_records_inside_records(danbi):
    point = Record("point", x="f32", taps=("u64", 2))
    shape = Record("shape", at=(point, 2), z="cf32", label=4)
    shape.inner = point.toml
    data = struct.pack("f4xQQf4xQQff4s4x", 0.1, 1, 2**64 - 1, 16777217, 3, 4, 5, -6, b"abc")
    text = formatted(danbi, data, shape, name="a.jsonl").stdout
    at = [{"x": 0.1, "taps": [1, 2**64 - 1]}, {"x": 16777216, "taps": [3, 4]}]
    assert json.loads(text) == {"at": at, "z": {"re": 5, "im": -6}, "label": "abc"}
    assert parse(danbi, text, shape).stdout == data
    assert parse(danbi, formatted(danbi, data, shape).stdout, shape).stdout == data
