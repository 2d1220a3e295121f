"""The README, docs/ and the manual page of the tables. test_commands_usage.py has genaware(1)."""

import re
import shutil

import pytest

import harness
import stored

DOCS = harness.ROOT / "docs"
README = harness.ROOT / "README.md"
PAGES = [README, harness.ROOT / "samples/README.md", *sorted(DOCS.glob("*.md"))]


def read(path):
    return path.read_text(encoding="utf-8")


def prose(page):
    return re.sub(r"^```.*?^```", "", read(page), flags=re.M | re.S)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def blocks(name, language):
    return re.findall(rf"^```{language}\n(.*?)^```", read(DOCS / name), re.M | re.S)


def shell(script, folder):
    env = {"PATH": f"{harness.BUILD}:{harness.clean_env()['PATH']}", "HOME": folder}
    return harness.run(["sh", "-ec", script], cwd=folder, env=env).expect(0).stdout


@pytest.fixture(scope="module")
def dump(genaware, tmp_path_factory):
    """One that this build wrote."""
    folder = stored.unpack(stored.RELEASES[-1], tmp_path_factory.mktemp("stored"))
    genaware("import", folder / "quotes.spool", "-o", folder / "new.db").expect(0)
    return folder / "new.db"


def test_every_relative_link_resolves():
    links = [(page, link) for page in PAGES for link in re.findall(r"\]\(([^):]+)\)", prose(page))]
    assert links
    for page, link in links:
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), f"{page.name}: {link}"
        assert not anchor or anchor in anchors(target), f"{page.name}: {link}"


def test_the_readme_lists_every_page_once():
    listed = re.findall(r"^\| \[.*?\]\(docs/(.*?)\)", read(README), re.M)
    assert sorted(listed) == sorted(page.name for page in DOCS.glob("*.md"))


def test_the_page_on_the_dump_has_exactly_the_tables_and_columns(dump):
    schema = harness.columns_of(dump)
    described = []
    for section in read(DOCS / "dump.md").split("\n### ")[1:]:
        tables = re.findall(r"\w+", section.splitlines()[0])
        described += tables
        rows = section.split("| column | meaning |")[1].split("\n\n")[0]
        columns = re.findall(r"\w+", " ".join(re.findall(r"^\| (.*?) \| \S", rows, re.M)))
        assert sorted(columns) == sorted({name for table, name in schema if table in tables})
    assert sorted(described) == sorted({table for table, _ in schema})


def test_the_manual_page_of_the_tables_is_up_to_date():
    generated = harness.run([harness.ROOT / "scripts/dump-manual"]).expect(0).stdout
    assert read(harness.ROOT / "man/genaware.5") == generated, (
        "run: scripts/dump-manual > man/genaware.5"
    )


def test_the_tutorial_quotes_the_lines_of_its_sample():
    source = read(harness.ROOT / "samples/gallery/web-audit.cs").splitlines()
    quoted = re.findall(r"^(\d+)  +(.*)", read(DOCS / "tutorial.md"), re.M)
    assert quoted
    assert [source[int(number) - 1].strip() for number, _ in quoted] == [text for _, text in quoted]


def test_the_commands_for_a_fleet(dump, tmp_path):
    (tmp_path / "dumps").mkdir()
    shutil.copy(dump.parent / "collector.db", tmp_path / "dumps/web1.db")
    shutil.copy(dump, tmp_path / "dumps/web2.db")
    (tmp_path / "captures").mkdir()
    series, _, ranking, compared = (shell(block, tmp_path) for block in blocks("fleet.md", "sh"))
    assert 'genaware_folder_readable{folder="captures"} 1' in series
    assert (tmp_path / "heap.pb.gz").stat().st_size > 0
    assert ranking.index("Quotes.Desk.s_expiries") < ranking.index("struct session.history")
    assert compared.splitlines()[2].startswith("System.Byte[] ")


def test_the_kubernetes_example_has_what_its_command_prints(tmp_path):
    (command,) = (block for block in blocks("deploying.md", "sh") if "--format k8s" in block)
    (manifest,) = blocks("deploying.md", "yaml")
    printed = shell(command, tmp_path).splitlines(keepends=True)
    assert "".join(f"    {line}" for line in printed) + "    volumeMounts:" in manifest
