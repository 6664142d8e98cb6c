"""danbi.Graph and danbi.load, their pictures, and the notebook of the manual."""

import subprocess
import tomllib
import xml.etree.ElementTree as ET
from pathlib import Path

import danbi
import nbclient
import nbformat
import numpy as np
import pytest
from harness import BUILD, HANG_SECONDS, ROOT
from samples import LOUDER, sum_and_first


def words_in(svg):
    return {text.text for text in ET.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")}


def test_a_saved_graph_is_the_editors_and_runs_alike():
    graph = sum_and_first(sample_rate=np.float32(8000)).param("taps", np.array([1j, 2]), note='"비"\n\\\x7f')
    graph.buffer("table", np.arange(3, dtype="u2")).param("edge", -np.inf)
    graph.save("saved.danbi")
    subprocess.run([BUILD / "bin/danbi", "fmt", "--check", "saved.danbi"], check=True)
    saved = tomllib.loads(Path("saved.danbi").read_text())
    assert saved["params"] == {
        "taps": {"type": "cf64[]", "value": [[0, 1], [2, 0]], "note": '"비"\n\\\x7f'},
        "edge": -np.inf,
    }
    assert saved["buffer"] == [{"name": "table", "type": "u16", "values": [0, 1, 2]}]
    assert danbi.load("saved.danbi").tables == saved
    assert danbi.run("saved.danbi", {"a": [1], "b": [2]})["sum"].tolist() == [3]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_loaded_graph_keeps_its_comments(encoding):
    text = LOUDER.read_text()
    Path("louder.danbi").write_text(text, encoding, newline="\r\n")
    graph = danbi.load("louder.danbi")
    graph.save()
    assert Path("louder.danbi").read_text() == text
    graph.param("gain", 3.0).save()
    assert Path("louder.danbi").read_text() == text.replace("[params]", "# It is live.\n[params]").replace(
        "1.0 # It is live.", "3.0"
    )
    assert danbi.run(graph, {"x": [1]})["y"].tolist() == [3]


def test_text_that_looks_like_a_table_or_a_comment_stays_a_value():
    Path("odd.danbi").write_text(
        'format = 2 # one\nnote = """\n[params]\n# no comment\n"""\n'
        "[params]\nrows = [\n[1],\n[2]] # two\n"
        '[[kernel]]\nname = "a" # three\nlabel = "#4"\n[kernel.params]\nn = 1 # five\n'
    )
    graph = danbi.load("odd.danbi")
    graph.tables["name"] = "odd"
    graph.tables["kernel"][0]["params"]["n"] = 2
    text = graph.text()
    assert tomllib.loads(text) == graph.tables
    assert all(text.count(comment) == 1 for comment in ("# one", "# two", "# three", "#4", "# five", "# no"))


def test_faults_are_errors():
    for call, cause in [
        (danbi.Graph().kernel("a", "math.scal", "f32").check, "did you mean 'math.scale'"),
        (danbi.Graph(colour="red").check, "colour"),
        (lambda: danbi.Graph().param("a", object()), "cannot hold"),
        (lambda: danbi.Graph().save("no/such/folder.danbi"), "no/such/folder.danbi"),
        (lambda: danbi.load("missing.danbi"), "missing.danbi"),
        (lambda: danbi.load(__file__), "line"),
    ]:
        with pytest.raises(danbi.Error, match=cause):
            call()


def test_pictures_show_the_diagram_and_the_heatmap(monkeypatch):
    graph = danbi.load(LOUDER)
    result = danbi.run(LOUDER, {"x": [1]})
    diagram, heatmap = words_in(graph._repr_svg_()), words_in(result._repr_svg_())
    assert {"x", "louder", "y"} <= diagram < heatmap
    assert all(word.endswith("%") for word in heatmap - diagram)
    monkeypatch.setenv("PATH", "")
    assert graph._repr_svg_() is None
    with pytest.raises(danbi.Error, match="graphviz"):
        result.svg()


def test_the_notebook_runs(tmp_path, monkeypatch):
    for name in ("IPYTHONDIR", "JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "MPLCONFIGDIR"):
        monkeypatch.setenv(name, str(tmp_path / name))
    notebook = nbformat.read(ROOT / "docs/filter_design.ipynb", as_version=4)
    nbclient.execute(notebook, timeout=HANG_SECONDS)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    kinds = [kind for output in outputs for kind in output.get("data", ())]
    assert kinds.count("image/svg+xml") == 2 and kinds.count("image/png") == 2
    assert not [output for output in outputs if "Warning" in output.get("text", "")]
