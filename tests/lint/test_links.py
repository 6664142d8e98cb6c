"""Every relative link, picture and anchor of the manual leads somewhere, and the README lists every page."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)


def links(page):
    text = re.sub(r"`[^`]*`", "", prose(page))
    return [link for link in re.findall(r"\]\(([^)]*)\)", text) if "://" not in link]


def anchors(page):
    """GitHub and the editor's Help both name a heading so."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page):
    for link in links(page):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield link


def test_every_link_leads_somewhere():
    assert [f"{page.relative_to(ROOT)}: {link}" for page in PAGES for link in broken_links(page)] == []


def test_the_readme_lists_every_page():
    """The editor's Help takes its list of pages from there."""
    listed = (ROOT / "README.md").read_text().partition("\n## Manual")[2]
    assert [page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in listed] == []


def test_a_missing_file_picture_or_heading_is_found(tmp_path):
    (tmp_path / "b.md").write_text("# B\n\n## The `dsp.fir` kernel\n\n```sh\n# comment\n```\n")
    page = tmp_path / "a.md"
    page.write_text(
        "# A\n\n[1](#a) [`2`](b.md#the-dspfir-kernel) [3](https://example.org) `f[4](x)`\n"
        "[5](c.md) ![6](d.png) [7](#b) [8](b.md#comment)\n"
    )
    assert list(broken_links(page)) == ["c.md", "d.png", "#b", "b.md#comment"]
