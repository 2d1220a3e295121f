"""The pages of --html, in Chromium.

Each test has a browser of its own and checks much, since starting one is what takes the time.
"""

import contextlib
import sqlite3

import pytest

import browser
import demo
import harness
import table

MARKUP = "</script><!--<script><img src=x onerror='window.ran=1'>&amp;\"<b>"
TYPE_NAMES = "#types tbody td:first-child"


@pytest.fixture
def chromium(tmp_path):
    with browser.launch(tmp_path / "profile") as launched:
        yield launched


@pytest.fixture
def show(genaware, chromium, tmp_path):
    """Writes a command's page, and opens it."""

    def write_and_open(*arguments, **options):
        page = tmp_path / "page.html"
        genaware(*arguments, "--html", page).expect(0)
        chromium.open(page, **options)

    return write_and_open


def add_markup(dump):
    """To every name that the sample declares, and to the dump's other texts."""
    with contextlib.closing(sqlite3.connect(dump)) as database:
        columns = database.execute(
            "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c"
            " WHERE t.type = 'table' AND c.type = 'TEXT' AND c.name != 'holders'"
        ).fetchall()
        for name, column in columns:
            for word in ("StackTrace", "_heights", "table.dll"):
                change = f"UPDATE {name} SET {column} = replace({column}, ?, ?)"
                database.execute(change, (word, word + MARKUP))
        database.execute("INSERT INTO warnings(text) VALUES(?)", (MARKUP + "\u202e",))
        database.commit()
    return dump.rename(dump.with_name(f"<i>{dump.name}"))


def check_sorting_and_filtering(page):
    assert page.texts(TYPE_NAMES)[0] == table.TRACE
    page.type("#types input", "profiler. ROW")
    assert "Profiler.Row" in page.texts(TYPE_NAMES)
    assert all("Row" in name for name in page.texts(TYPE_NAMES))

    def objects():
        return [int(n.replace(",", "")) for n in page.texts("#types tbody td:nth-child(2)")]

    page.click("#types th button", "Objects")
    assert objects() == sorted(objects(), reverse=True)
    assert objects()[0] == 210
    page.click("#types th button", "Objects")
    assert objects() == sorted(objects())
    assert page.texts("#types th[aria-sort=ascending]") == ["Objects"]

    page.type("#types input", "System")
    few = len(objects())
    page.click("#types button", "Show more")
    assert len(objects()) > few


def check_instances(page):
    first, second = page.texts("#instances summary")[:2]
    assert first.startswith(f"{table.FIRST_LEAK} holds 20,000 objects")
    assert second.startswith(f"{table.SECOND_LEAK} holds 2,100 objects")
    page.type("#types input", "Profiler.TimeRange")
    page.click("#types tbody a", "Profiler.TimeRange")
    assert page.texts("#instances option:checked")[0].startswith("Profiler.TimeRange")
    assert "20,000" not in page.texts("#instances summary")[0]


def check_drilling(page):
    def rows():
        return page.texts("#dominators tbody code")

    at_first = rows()
    assert at_first[:2] == ["Profiler.Window", "Profiler.Table"]
    assert table.TRACE not in at_first
    for depth in range(3, 8):
        page.click(f"#dominators tr[data-depth='{depth}'] [aria-expanded=false]")
    deepest = page.texts("#dominators tr[data-depth='8'] td")
    assert deepest[0].startswith(table.TRACE)
    assert deepest[1:3] == ["20,000", "1.76 MB"]
    page.click("#dominators [aria-expanded=true]", "Profiler.Window")
    assert page.texts("#dominators tr:not([data-depth='0']) td") == []


def check_policy(page):
    """Even markup that got into the page could neither run nor load anything."""
    with pytest.raises(AssertionError, match="TrustedHTML"):
        page.evaluate("document.body.innerHTML = '<b>'")
    blocked = page.evaluate(
        """new Promise((resolve) => {
          addEventListener("securitypolicyviolation", (event) => {
            if (event.blockedURI === "data") resolve(event.effectiveDirective);
          });
          const image = new Image();
          image.onload = () => resolve("nothing");
          image.src = "data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>";
        })"""
    )
    assert blocked == "img-src"


def test_snapshots_can_be_explored_and_their_names_stay_text(
    genaware, dotnet, chromium, show, tmp_path
):
    old, new = table.snapshots(genaware, dotnet, "table", tmp_path, 20)
    show("report", new)
    check_instances(chromium)
    show("report", new)
    check_sorting_and_filtering(chromium)
    check_drilling(chromium)
    assert "types have no chains here" in chromium.texts("#left-out")[0]
    assert chromium.problems() == []
    check_policy(chromium)

    show("diff", old, new)
    assert chromium.texts("#grown summary")[0].startswith(f"{table.FIRST_LEAK} grew by")
    assert chromium.texts("#grown .holder code")[:2] == ["._heights", "._visited"]
    assert chromium.texts("#types tbody td")[:3] == [table.TRACE, "+22,000", "+1.94 MB"]
    assert chromium.problems() == []

    old, new = add_markup(old), add_markup(new)
    for arguments in (("report", new), ("diff", old, new)):
        show(*arguments)
        assert chromium.texts(TYPE_NAMES)[0] == table.TRACE + MARKUP
        assert f"._heights{MARKUP}" in chromium.texts("#instances .edge code")
        assert f"_heights{MARKUP}" in chromium.texts("#dominators")[0]
        assert MARKUP + "\\u202e" in chromium.texts("header")[0]
        assert "<i>" in chromium.evaluate("document.title")
        assert chromium.texts("main img, main b, main i, main script") == []
        assert chromium.evaluate("[document.scripts.length, 'ran' in window]") == [2, False]
        assert chromium.problems() == []


def test_the_demo_has_its_chart_and_its_generation_boundary(
    genaware, dotnet, sample, chromium, show, tmp_path
):
    flags = ("--out", tmp_path, demo.WHOLE_LIST, "--after", "300")
    genaware("run", *flags, "--", *dotnet.command(sample("demo")), env=harness.SMALL_GEN0).expect(0)
    (dump,) = harness.dumps_in(tmp_path)
    number = int(dump.name.split(".")[2])
    backgrounds = set()
    for scheme, width in (("light", 1180), ("dark", 400)):
        show("report", dump, scheme=scheme, width=width)
        backgrounds.add(chromium.evaluate("getComputedStyle(document.body).backgroundColor"))
        assert chromium.evaluate("document.body.scrollWidth <= innerWidth")
    assert len(backgrounds) == 2
    assert chromium.texts(".captured-label") == [f"collection {number:,}, captured here"]
    assert (
        "GenAwareDemo.LongTermObject.leak holds 1.06 MB" in chromium.texts("#findings summary")[0]
    )
    crossing = chromium.texts("#findings .crosses")[0]
    assert crossing.startswith(".leak")
    assert "generation boundary" in crossing
    assert chromium.texts("#findings .object")[1] == "LongTermObjectgen2"
    assert chromium.problems() == []

    (history,) = tmp_path.glob("*.history")
    timeline = genaware("timeline", history, "--json").json()
    show("timeline", history)
    spikes = [tag for tag in chromium.texts("#timeline .tag") if "spike" in tag]
    assert len(spikes) == sum(row["spike"] for row in timeline["collections"]) > 0
    assert " ".join(timeline["flags"]) in chromium.texts("#timeline code")[0]
    assert chromium.evaluate("document.querySelector('svg .spike').getBBox().height") > 10
    chromium.point_at("svg")
    chromium.evaluate("new Promise(requestAnimationFrame)")
    assert "RSS" in chromium.texts(".readout")[0]
    assert chromium.problems() == []
