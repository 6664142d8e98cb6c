"""No locale changes a file, generated C or a result: neither the user's, nor one that a kernel sets."""

import json
import subprocess

import pytest
from harness import queue, use

# Turkish has a decimal comma too, and there the capital of i is not I.
LOCALES = ["de_DE.UTF-8", "tr_TR.UTF-8"]

ADOPT = """#include "adopt.gen.h"

#include <locale.h>
#include <string.h>

__attribute__((constructor)) static void adopt_the_locale(void)
{
    setlocale(LC_ALL, "");
}

danbi_status adopt_fire(const adopt_kernel *k, size_t n)
{
    if (strcmp(localeconv()->decimal_point, k->params.point) != 0)
        return danbi_fail(k, "the locale is not in force");
    for (size_t i = 0; i < n; ++i)
        k->out[i] = k->in[i] * k->params.gain + k->params.offsets[1] + k->table[0];
    return DANBI_OK;
}
"""

GRAPH = (
    """[params]
point = "."
gain = 1.5
offsets = [0.25, 1234.5]

[[buffer]]
name = "table"
type = "f64"
values = [0.125]

[[kernel]]
name = "adopt"
inputs = [{ name = "in", type = "f64", pop = 1 }]
outputs = [{ name = "out", type = "f64", push = 1 }]
params = { point = "$point", gain = "$(gain * 0.5)", offsets = "$offsets" }
buffers = { table = "table" }
"""
    + use("read", "io.read_csv", "f64", path="table.csv", columns="időpont")
    + use("write", "io.write_csv", "f64", path="out.csv")
    + use("list", "io.list", path="pictures", pattern="é*.tif")
    + use("names", "io.write_lines", path="names.txt")
    + queue("read.out", "adopt.in")
    + queue("adopt.out", "write.in")
    + queue("list.out_sizes", "names.in_sizes")
    + queue("list.out", "names.in")
)


@pytest.fixture(scope="module")
def locales(tmp_path_factory):
    folder = tmp_path_factory.mktemp("locales")
    for name in LOCALES:
        subprocess.run(["localedef", "-i", name.split(".")[0], "-f", "UTF-8", folder / name], check=True)
    return folder


@pytest.fixture
def graph(danbi, locales):
    danbi.environment["LOCPATH"] = f"{locales}:/usr/lib/locale"
    (danbi.folder / "adopt.c").write_text(ADOPT)
    (danbi.folder / "table.csv").write_text("IDŐPONT\n0.5\nINFINITY\n")
    (danbi.folder / "pictures").mkdir()
    for name in ("é1.tif", "É2.TIF", "e3.tif"):
        (danbi.folder / "pictures" / name).touch()
    return danbi.graph(GRAPH)


@pytest.mark.parametrize("locale", ["C", *LOCALES])
def test_a_kernel_that_sets_the_locale_changes_no_result(danbi, graph, locale):
    danbi.environment["LC_ALL"] = locale
    reports = ["--stats", "stats.json", "--trace", "trace.json"]
    graph.run(*reports, point="." if locale == "C" else ",", gain=1.25)
    assert (danbi.folder / "out.csv").read_text() == "1234.9375\ninf\n"
    listed = (danbi.folder / "names.txt").read_text().splitlines()
    assert [path.rpartition("/")[2] for path in listed] == ["É2.TIF", "é1.tif"]
    assert isinstance(json.loads((danbi.folder / "stats.json").read_text())["seconds"], float)
    assert json.loads((danbi.folder / "trace.json").read_text())


def test_what_the_commands_write_is_the_same_in_every_locale(danbi, graph):
    endings = ["dot", "svg"] if danbi.program.with_name("danbi-studio").exists() else ["dot"]

    def written_in(locale):
        danbi.environment["LC_ALL"] = locale
        danbi.graph(GRAPH)
        danbi.succeed([danbi.program, "export", graph.graph, locale])
        for ending in endings:
            danbi.succeed([danbi.program, "draw", graph.graph, "-o", f"{locale}/picture.{ending}"])
        danbi.succeed([danbi.program, "fmt", graph.graph])
        folder = danbi.folder / locale
        files = {file.relative_to(folder): file.read_bytes() for file in folder.rglob("*") if file.is_file()}
        return files | {"formatted": (danbi.folder / graph.graph).read_bytes()}

    expected = written_in("C")
    for locale in LOCALES:
        written = written_in(locale)
        assert [name for name in expected | written if written.get(name) != expected.get(name)] == []
