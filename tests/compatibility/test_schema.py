"""The JSON Schema takes every good graph and refuses slips. tests/graphs holds it to the reader's keys."""

import json
import tomllib

import pytest
from harness import ROOT
from jsonschema import Draft7Validator

SCHEMA = json.loads((ROOT / "resources/schemas/danbi.schema.json").read_text())
FIXTURES = sorted(ROOT.glob("tests/compatibility/*/?*.danbi"))
EXAMPLES = sorted(ROOT.glob("graphs/examples/*/?*.danbi"))


def faults(text):
    return [fault.message for fault in Draft7Validator(SCHEMA).iter_errors(tomllib.loads(text))]


def keys_in(rules, values, path=""):
    """For each key that the schema has below `rules`: its path, and whether one of `values` uses it."""
    if "$ref" in rules:
        rules = SCHEMA["definitions"][rules["$ref"].split("/")[-1]]
    tables = [value for value in values if isinstance(value, dict)]
    for key, inner in rules.get("properties", {}).items():
        used = [table[key] for table in tables if key in table]
        yield id(inner), f"{path}{key}", bool(used)
        yield from keys_in(inner, used, f"{path}{key}.")
    if "items" in rules:
        yield from keys_in(rules["items"], [item for value in values for item in value], path)
    if rules.get("additionalProperties"):
        inner = [value for table in tables for value in table.values()]
        yield from keys_in(rules["additionalProperties"], inner, path)


def test_it_is_a_schema():
    Draft7Validator.check_schema(SCHEMA)


def test_examples_and_fixtures_are_valid():
    assert FIXTURES and EXAMPLES
    assert {str(graph): found for graph in FIXTURES + EXAMPLES if (found := faults(graph.read_text()))} == {}


def test_the_fixtures_use_every_key():
    """A new key needs a new fixture. The old ones stay as they are."""
    keys = list(keys_in(SCHEMA, [tomllib.loads(graph.read_text()) for graph in FIXTURES]))
    used = {key for key, _, is_used in keys if is_used}
    assert [path for key, path, _ in keys if key not in used] == []


@pytest.mark.parametrize(
    "text",
    [
        "format = 3",
        "kernels = []",
        "kernel = [{}]",
        "kernel = [{ name = 'two words' }]",
        "kernel = [{ name = 'k', paralel = true }]",
        "kernel = [{ name = 'k', parallel = 'yes' }]",
        "kernel = [{ name = 'k', rank = 4096 }]",
        "kernel = [{ name = 'k', inputs = [{ name = 'in', type = 'f32', pop = 0 }] }]",
        "kernel = [{ name = 'k', inputs = [{ name = 'in', type = 'f32', pop = 'n' }] }]",
        "params = { n = { type = 'i64', default = 1 } }",
        "queue = [{ from = 'a', to = 'b.in' }]",
        "buffer = [{ name = 'b', type = 'u8' }]",
        "kernel = [{ name = 'k' }]\nlayout = { k = [0] }",
    ],
)
def test_it_refuses_what_check_refuses(danbi, text):
    (danbi.folder / "slip.danbi").write_text(text)
    assert danbi.command("check", "slip.danbi").returncode == 2
    assert faults(text)
