"""Where a table's data starts: oscilloscopes' exports, the headers of pandas and NumPy, and rows with a #."""

import io
import subprocess

import numpy as np
import pytest
from harness import DTYPES, queue, use

PARAMS = {"columns": "", "header": "auto"}
TIMES, VOLTS = [-0.002, -0.001, 0, 0.001], [0.5, 0.75, -1.25, 2]
BOTH = np.c_[TIMES, VOLTS].ravel().tolist()
COUNTED = np.c_[range(4), VOLTS].ravel().tolist()


def rows(form="{t:e},{v:e}\n"):
    return "".join(form.format(i=i, t=t, v=v) for i, (t, v) in enumerate(zip(TIMES, VOLTS)))


def beside(*settings):
    return "".join(f"{left},{row}\n" for left, row in zip([*settings, ",,", ",,"], rows().splitlines()))


def reader(danbi, kernel="io.read_csv", item_type="f64"):
    """Gives a function from a text and parameters to the numbers, or None on failure, and the messages."""
    names = ["columns", "header"] if kernel == "io.read_csv" else ["header"]
    text = "[params]\n" + "".join(f'{name} = "{PARAMS[name]}"\n' for name in names)
    text += use("read", kernel, item_type, **{name: f"${name}" for name in names})
    graph = danbi.graph(
        text + use("write", "io.write", item_type) + queue("read.out", "write.in"), kernel[3:]
    )

    def read(table, **params):
        result = graph.attempt(stdin=table.encode(), **params)
        assert result.returncode in (0, 1), result.stderr
        numbers = np.frombuffer(result.stdout, DTYPES[item_type]).tolist()
        return None if result.returncode else numbers, result.stderr

    read.command = graph.command
    return read


# The text, the name of the column of volts, and all the numbers.
SCOPES = {
    "Rigol DS1000Z": (
        "X,CH1,Start,Increment,\nSequence,Volt,-2e-03,1e-03,\n" + rows("{i},{v:e},\n"),
        "CH1",
        COUNTED,
    ),
    "Rigol, saved again": (
        "X,CH1,Start,Increment\nSequence,Volt,-2e-03,1e-03\n" + rows("{i},{v},,\n"),
        "CH1",
        COUNTED,
    ),
    "Rigol DS2000": ("X,CH1,Start,Increment,\n,Volt,-2e-03,1e-03,\n" + rows("{i},{v:e},\n"), "CH1", COUNTED),
    "Rigol DS1000E": ("X,CH1,\nSecond,Volt,\n" + rows("{t:e},{v:e},\n"), "CH1", BOTH),
    "Rigol MSO5000": ("CH1V,t0 =-2e-03, tInc = 1e-03,\n" + rows("{v:e},,\n"), "CH1V", VOLTS),
    "Tektronix DPO": (
        "Model,DPO9\nFirmware Version,2.5\n\nHorizontal Scale,0.001\nRecord Length,4\nLabel,\nTIME,CH1\n"
        + rows(),
        "CH1",
        BOTH,
    ),
    "Tektronix MSO": (
        "Model,MSO9\nChannel,CH1\nWaveform Type,ANALOG\nSample Interval,1e-3\nZero Index,2\n,\nTIME,CH1\n"
        + rows(),
        "CH1",
        BOTH,
    ),
    "Tektronix TDS": (beside("Record Length,4.0e+00,", "Trigger Point,2,", "Source,CH1,"), "5", BOTH),
    "Tektronix DPO7000": (
        beside('"Record Length",4,"Points"', '"Sample Interval",1e-3,s', '"",,'),
        "5",
        BOTH,
    ),
    "Keysight": ("x-axis,1\nsecond,Volt\n" + rows("{t:+E},{v:+E}\n"), "Volt", BOTH),
    "Keysight Infiniium": (
        "Revision:,0\nPoints:,4\nXInc:,1E-3\nDate:,1 MAY 2020\nData:,\n" + rows(),
        "2",
        BOTH,
    ),
    "Siglent": (
        "Record Length,4\nSample Interval,CH1:0.001\nHorizontal Scale,0.001,,\n\nSource,CH1\nSecond,Volt\n"
        + rows(),
        "CH1",
        BOTH,
    ),
    "Siglent SDS2000": (
        "Source,CH1\nVertical Scale,0.5\nVertical Offset,0\nSecond,Value\n" + rows(),
        "CH1",
        BOTH,
    ),
    "Siglent, beside": (
        "Record Length,Analog:4,,Source,CH1\nSample Interval,CH1:0.001,,Second,Volt\n"
        + beside("Vertical Units,CH1:V,", "Horizontal Scale,0.001,"),
        "CH1",
        BOTH,
    ),
    "LeCroy": (
        "LECROY9,12345,Waveform\nSegments,1,SegmentSize,4\nSegment,TrigTime,TimeSinceSegment1\n"
        "#1,01-May-2020 10:00:00,0\nTime,Ampl\n" + rows(),
        "Ampl",
        BOTH,
    ),
    "Rohde & Schwarz": ("in s,C1 in V\n" + rows("{t:E},{v:E}\n"), "C1 in V", BOTH),
    "Rohde & Schwarz, settings": (
        "Type;RT9;\nSpan;0.004;s\nValues;4;\nin s;in V\n" + rows("{t};{v};\n"),
        "in V",
        BOTH,
    ),
    "PicoScope": (
        "Time;Channel A\n(s);(V)\n\n" + rows("{t:.5f};{v:.5f}\n").replace(".", ","),
        "Channel A",
        BOTH,
    ),
    "Digilent": (
        "#Digilent Oscilloscope\n#Samples: 4\n#Trigger: Source: Channel 1, Level: 0, Auto\n\nTime (s),Channel 1 (V)\n"
        + rows(),
        "Channel 1 (V)",
        BOTH,
    ),
    "Saleae": ("Time [s],Channel 0\n" + rows("{t:.9f},{v:.3f}\n"), "Channel 0", BOTH),
    "Owon": (
        "Channel\t\t  :,CH1\nPK-PK\t\t  :,Vpp=3.25V\nProbe attenuation\t  :,1X\n\nindex,CH1_Voltage(mV)\n"
        + rows("{i},{v:.2f}\n"),
        "CH1_Voltage(mV)",
        COUNTED,
    ),
    "Hantek": ("#timebase=1000(us)\n,#voltbase=500000(uV)\n#size=4\n" + rows(), "2", BOTH),
    "Instek": ("Memory Length,4,\nTrigger Level,0.0,\nWaveform Data,\n" + rows("{v},\n"), "1", VOLTS),
    "no header": ("Points,4\nRate,1000\n\n" + rows(), "2", BOTH),
}


@pytest.mark.parametrize("scope", SCOPES)
def test_an_oscilloscope_export_gives_its_samples(danbi, scope):
    text, name, numbers = SCOPES[scope]
    read = reader(danbi)
    assert read(text)[0] == numbers
    assert read(text, columns=name)[0] == VOLTS
    if ",,," not in text:
        assert reader(danbi, "io.read_numbers")(text)[0] == numbers


def test_settings_above_rows_that_start_with_text(danbi):
    read = reader(danbi)
    assert read("Rate,5\nPoints,2\nwhen,v\n2024-05-01 10:00,1\n2024-05-01 10:01,2\n")[0] == [1, 2]
    assert read("Rate,5\nPoints,2\n\nday,v\nMon,1\nTue,2\n")[0] == [1, 2]
    assert read("Rate,5\nPoints,2\nday,v\nMon,1\nTue,2\n", columns="v")[0] == [1, 2]
    assert read("day,v\n" + "".join(f"day{i},{i}\n" for i in range(300)))[0] == list(range(300))
    assert read("2024 sales\nx,y\n1,2\n")[0] == read("2024\nx,y\n1,2\n")[0] == [1, 2]
    assert reader(danbi, "io.read_numbers")("3 taps\n0.5\n1\n2\n")[0] == [0.5, 1, 2]


@pytest.mark.parametrize("columns", ["", "v", "2"])
def test_a_slip_costs_no_row_in_silence(danbi, columns):
    read = reader(danbi)
    for text in [
        "day,v\nMon,5\nTue,oops\nWed,7\n",
        "day,v\nMon,5\nTue,oops\n",
        "day,v\nMon,5\nTue,oops\nWed,6\n,7\n",
    ]:
        numbers, messages = read(text, columns=columns)
        assert numbers is None and 'line 3: "oops" is no number' in messages, text
    assert read("day,v\nMon,5\n,7\n", columns=columns)[0] == [5, 7]
    assert "line 4: the row ends before" in read("day,v\nMon,5\nTue,6\n2\n", columns=columns)[1]
    assert np.array_equal(read("day\tv\nMon\t\nTue\t6\n", columns=columns)[0], [np.nan, 6], equal_nan=True)


def test_rows_that_start_with_a_hash(danbi):
    read = reader(danbi)
    for text in [
        "Order,Total\n#1001,25.5\n#1002,8\n",
        "#,Total\n#1001,25.5\n# a note\n#another\n#1002,8\n",
        "Tag;Total\nplain;25,5\n#ff00aa;8\n",
        "Order Total\n#1001 25.5\n#1002 8\n",
        'Order,Note,Total\n#A1,"two\nlines",25.5\n#A2,none,8\n',
    ]:
        assert read(text)[0] == read(text, columns="Total")[0] == [25.5, 8], text
    assert read("#1001,25.5\n#1002,8\n")[0] == [25.5, 8]
    assert read("Order,Total\n#1001,25.5\n#1002,oops\n")[0] is None
    numbers, messages = reader(danbi, "io.read_numbers")("Order,Total\n#1001,25.5\n#1002,8\n")
    assert numbers is None and 'line 2: "#1001" is no number' in messages

    numbers, messages = read("a,b\n1,2\n# 3,4\n  # indented\n5,6\n")
    assert numbers == [1, 2, 5, 6] and "warning" not in messages
    for columns in "", "b", "2":
        for text in [
            "a,b\n1,2\n#3,4\n5,6\n",
            "a,b\n#3,4\n1,2\n5,6\n",
            "a,b\n#3,4\n# a note\n1,2\n",
            "a,b\n2024-01-01,2\n#3,4\n",
        ]:
            numbers, messages = read(text, columns=columns)
            assert numbers is None and '"#3,4" may be data' in messages, text
    assert read("a b\n1 2\n#run 2\n########\n##\tpart 2\n5 6\n")[0] == [1, 2, 5, 6]


@pytest.mark.parametrize("separator", ",;\t")
def test_a_cell_that_a_spreadsheet_filled_with_hashes(danbi, separator):
    read = reader(danbi)
    for text in ["date,v\n2024-01-01,1\n########,2\n2024-01-03,3\n", "date,v\n###,1\n###,2\n7,3\n"]:
        assert read(text.replace(",", separator), columns="v")[0] == [1, 2, 3], text
    assert 'line 3: "####" is no number' in read("a,v\n1,1\n####,2\n".replace(",", separator))[1]


@pytest.mark.parametrize("columns", ["v", "2"])
def test_labels_may_mix_with_numbers(danbi, columns):
    read, nan = reader(danbi), np.nan
    for text, numbers in {
        "sku,v\nA1,1\nA2,2\nA3,\n1234,6\n1235,7\n": [1, 2, nan, 6, 7],
        "sku,v\nA1,\nA2,NA\n1234,6\nA3,\nTotal,6\n": [nan, nan, 6, nan, 6],
        "sku,v\nA1,1\nA2,\n1234,6\nB,7\n": [1, nan, 6, 7],
        "sku,v,a,b\nA1,1,2,3\nA2,4,,\nA3,,,\n1234,6,7,8\n9,9,9,9\n": [1, 4, nan, 6, 9],
        "sku,v,note\nA1,1,x\nA2,,y\n1234,6,z\n1235,7,z\n": [1, nan, 6, 7],
        "day,v,note\n2024-01-01,6,\n2024-01-02,,lost\n2024-01-03,7,\n": [6, nan, 7],
    }.items():
        assert np.array_equal(read(text, columns=columns)[0], numbers, equal_nan=True), text
    assert np.array_equal(read("2024-01-01,6\n2024-01-02,\n", columns="2")[0], [6, nan], equal_nan=True)


@pytest.mark.parametrize("columns", ["", "v", "2"])
def test_rows_that_may_be_data_are_never_passed_over(danbi, columns):
    read = reader(danbi)
    for text in [
        "name,v\nAl,1\nBob,2\nCy,3\n\nCount,Sum\n3,6\n",
        "name,v\nAl,1\n\nCount,Sum,Mean\n1,1,1\n",
        "name,v\nAl,1\nBob,2\nyear,v\n2021,5\n2022,6\n2023,7\n2024,8\n",
        "model,v\nPirate,1\nBob,\n\ncity,w\nRome,3\nOslo,4\n",
        "name,v,city\nAl,1,Rome\n\nCount,Sum\n1,1\n",
        "sku,v\nA1,1\nA2,oops\n1234,6\n1235,7\n",
        "sku,v\nA1,1\nA2\n1234,6\n1235,7\n",
        "sku,v\nA1,1\n\n1234,6\n1235,7\n",
        "time,v\ns,\n0.5,6\n1.5,7\n",
    ]:
        numbers, messages = read(text, columns=columns)
        assert numbers is None and "line 2: " in messages and "`skip`" in messages, text


def test_a_label_on_top_of_numbers_needs_header(danbi):
    read, text = reader(danbi), "A1,1\n1234,6\n1235,7\n"
    assert 'line 1: "A1,1" may be data' in read(text, columns="2")[1]
    assert read(text, columns="2", header="no")[0] == [1, 6, 7]
    assert read(text, columns="2", header="yes")[0] == [6, 7]


@pytest.mark.parametrize("kernel", ["io.read_csv", "io.read_numbers"])
def test_a_printed_array_is_whole_or_refused(danbi, kernel):
    read, items = reader(danbi, kernel), np.arange(40) / 8
    for text in [
        *[show(each) for show in (str, repr) for each in (items, items[:2], items[:1], items.reshape(4, -1))],
        *[str(each) for each in (items.tolist(), [0.5, 1.5], (0.5, 1.5), list(items[:2]), items[:2] * 1j)],
        *[f"{name}0.1 0.2\n0.3 0.4\n" for name in ("h = ", "h=", "h: ", "h ", "h = [")],
        "h = 0.1, 0.2,\n0.3, 0.4\n",
        "h = [\n0.1 0.2\n0.3 0.4\n];\n",
        "h =\n\n   1.0e+03 *\n\n   0.1   0.2\n   0.3   0.4\n",
        "h =\n\n  Columns 1 through 2\n\n   0.1   0.2\n\n  Column 3\n\n   0.3\n",
    ]:
        numbers, messages = read(text)
        assert numbers is None and ", line " in messages, text
    for heading in "h =\n\n", "fs = 48000\n", "x[0] x[1]\n", "[V] [A]\n":
        assert read(heading + "   0.1   0.2\n   0.3   0.4\n")[0] == [0.1, 0.2, 0.3, 0.4], heading


@pytest.mark.parametrize("kernel", ["io.read_csv", "io.read_numbers"])
def test_the_header_of_unnamed_columns(danbi, kernel):
    read = reader(danbi, kernel)
    for text, numbers in {
        ",0,1\n0,0.5,1.5\n1,2.5,3.5\n": [0, 0.5, 1.5, 1, 2.5, 3.5],
        '"",0,1\n0,5,6\n': [0, 5, 6],
        "\t0\n0\t0.5\n1\t2.5\n": [0, 0.5, 1, 2.5],
        "Unnamed: 0,0,1\n0,0.5,1.5\n": [0, 0.5, 1.5],
        ",Unnamed: 0,0\n0,0,1.5\n": [0, 0, 1.5],
        "time,0,1\n0.5,1,2\n": [0.5, 1, 2],
        "0,1,2\n0.5,1.0,2.5\n": [0.5, 1, 2.5],
        "0,1,2\n": [0, 1, 2],
        "a,b,c\n0,1,2\n3,4,5\n": [0, 1, 2, 3, 4, 5],
        "0 1 2\n3 4 5\n": [0, 1, 2, 3, 4, 5],
        "0\n1\n": [0, 1],
        "0.0\n0.5\n": [0, 0.5],
    }.items():
        assert read(text)[0] == numbers, text
    assert "taken for the header that pandas writes" in read("0,1,2\n0.5,1.0,2.5\n")[1]
    for text in ["0,1,2\n3,4,5\n", "0,1\n0.5,1.5\n", ",2020,2021\n0,5,6\n"]:
        numbers, messages = read(text)
        assert numbers is None and "line 1" in messages and "pandas" in messages and "`header`" in messages
    assert read("0,1,2\n3,4,5\n", header="yes")[0] == [3, 4, 5]
    assert read("0,1,2\n3,4,5\n", header="no")[0] == [0, 1, 2, 3, 4, 5]
    assert read("0\n0.5\n")[0] == (None if kernel == "io.read_csv" else [0, 0.5])
    assert read("0\n0.5\n", header="yes")[0] == [0.5]
    assert read("0\n0.5\n", header="no")[0] == [0, 0.5]


def test_columns_of_pandas_by_name_or_by_place(danbi):
    read, text = reader(danbi), ",0,1\n0,0.5,1.5\n1,2.5,3.5\n"
    assert read(text, columns="0")[0] == read(text, columns="2")[0] == [0.5, 2.5]


@pytest.mark.parametrize("options", [{"delimiter": ","}, {"delimiter": ",", "fmt": "%d"}, {}])
def test_the_header_of_savetxt(danbi, options):
    read, file = reader(danbi), io.StringIO()
    np.savetxt(file, [[1, 2], [3, 4]], header="A run of 2 rows\na,b", **options)
    assert read(file.getvalue())[0] == [1, 2, 3, 4]
    assert read(file.getvalue(), columns="b")[0] == [2, 4]
    assert read("# b is in volts\na,b\n1,2\n# b again\n3,4\n", columns="b")[0] == [2, 4]
    assert read("# b is in volts\n1,2.5\n", columns="b")[0] is None


@pytest.mark.parametrize("kernel", ["io.read_csv", "io.read_numbers"])
def test_complex_numbers(danbi, kernel):
    read, file = reader(danbi, kernel, "cf64"), io.StringIO()
    numbers = [1.5 + 2j, -3e-9 - 4e-9j]
    np.savetxt(file, numbers)
    for text in [file.getvalue(), "re,im\n1.5,2\n-3e-9,-4e-9\n", "1.5+2i, -3e-9-4e-9i\n"]:
        assert read(text)[0] == numbers, text
    assert read("1.5\n2j\n3\n")[0] == [1.5, 2j, 3]
    assert "how 3 real numbers make complex items" in read("1.5,2,3\n")[1]
    assert "is complex" in reader(danbi, kernel)(file.getvalue())[1]


@pytest.mark.parametrize(
    ("text", "flags"),
    [(b"t,v\n1,2\n", []), (b"t,v\n10:00,2\n10:01,3\n", []), (b"t,v\nMon,2\n", ["--param", "header=yes"])],
)
def test_rows_of_a_live_pipe_are_not_held_back(danbi, text, flags):
    command = [*reader(danbi).command, *flags]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen(command, cwd=danbi.folder, env=danbi.environment, **pipes) as process:
        process.stdin.write(text)
        assert np.frombuffer(process.stdout.read(8))[0] in (1, 2)
        process.communicate()
