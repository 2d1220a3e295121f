"""The pages as people use them: by Back and by a link, on a phone, on paper and without a mouse.

GA_TEST_AXE is the path of axe-core's axe.min.js, which scripts/check installs.
"""

import functools
import os
import re
import shutil
from pathlib import Path

import pytest

import browser
import harness
import table

PHONE = 390
KINDS = ["dump", "dumps", "diff", "profile", "timeline", "leaks", "memory"]
MAIN = "Billing.Invoices.Program.Main"
RENDER = "Billing.Invoices.Program.Render"

# What reaches past the right edge of the screen, and the cells that are too narrow for their text.
OFF_SCREEN = """[...document.querySelectorAll("main *:not(svg *)")]
  .filter((node) => node.getBoundingClientRect().right > innerWidth ||
    (node.matches("th, td") && node.scrollWidth > node.clientWidth))
  .map((node) => node.textContent)"""

# The words that lie on two lines, of those that are short enough for one.
BROKEN_WORDS = """(() => {
  const broken = [];
  const texts = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
  for (let text = texts.nextNode(); text; text = texts.nextNode()) {
    for (const word of text.data.matchAll(/\\b[A-Za-z]{2,16}\\b/g)) {
      const range = new Range();
      range.setStart(text, word.index);
      range.setEnd(text, word.index + word[0].length);
      if (new Set([...range.getClientRects()].map((box) => box.top)).size > 1) broken.push(word[0]);
    }
  }
  return broken;
})()"""


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    with browser.launch(tmp_path_factory.mktemp("browser")) as launched:
        yield launched


@pytest.fixture(scope="module")
def snapshots(genaware, dotnet, tmp_path_factory):
    return table.snapshots(genaware, dotnet, "table", tmp_path_factory.mktemp("table"), 20)


@pytest.fixture(scope="module")
def leak(genaware, dotnet, sample, tmp_path_factory):
    """A folder with censuses, a history, a profile, and two dumps that are close in time."""
    folder = tmp_path_factory.mktemp("leak")
    flags = ["--gen=0", "--bytes=1", "--after=20", "--count=2", "--census-cpu=60s"]
    command = dotnet.command(sample("static-dictionary"))
    genaware(
        "run", *flags, "--sample=alloc", "--out", folder, "--", *command, env=harness.SMALL_GEN0
    ).expect(0)
    return folder


@pytest.fixture(scope="module")
def written(genaware, dotnet, sample, request, tmp_path_factory):
    """written(kind) is the path of that page."""
    need = request.getfixturevalue

    def with_symptoms(folder):
        command = dotnet.command(sample("symptoms"), "scanned-array")
        genaware("run", "--out", folder, "--", *command).expect(0)
        return folder

    commands = {
        "snapshot": lambda _: ["report", need("snapshots")[1]],
        "dump": lambda _: ["report", harness.dumps_in(need("leak"))[1]],
        "dumps": lambda _: ["report", *harness.dumps_in(need("leak")), need("snapshots")[1]],
        "diff": lambda _: ["diff", *need("snapshots")],
        "profile": lambda _: ["profile", *need("leak").glob("*.profile"), "--kind=alloc"],
        "timeline": lambda _: ["timeline", *need("leak").glob("*.history")],
        "leaks": lambda _: ["leaks", need("leak")],
        "memory": lambda folder: ["report", with_symptoms(folder)],
    }

    @functools.cache
    def write(kind):
        folder = tmp_path_factory.mktemp(kind)
        genaware(*commands[kind](folder), "--html", folder / "page.html").expect(0)
        return folder / "page.html"

    return write


def focused(page):
    return page.evaluate("document.activeElement.textContent")


def is_in_view(page, selector):
    top = page.evaluate(f"document.querySelector('{selector}').getBoundingClientRect().top")
    return 0 <= top < page.evaluate("innerHeight")


def open_every_card(page):
    page.evaluate("for (const card of document.querySelectorAll('details')) card.open = true")


def test_back_forward_reload_and_a_link_keep_the_type(page, written):
    def shown():
        (choice,) = page.texts("#instances option:checked")
        return choice, page.texts("#instances > div")[0]

    page.open(written("snapshot"), height=500)
    at_first = shown()
    page.type("#types input", "Profiler.")
    page.click("#types a", "Profiler.TimeRange")
    chosen = shown()
    assert all(text.startswith("Profiler.TimeRange") for text in chosen)
    assert is_in_view(page, "#instances")
    address = page.evaluate("location.hash")

    page.go(-1)
    assert shown() == at_first
    assert is_in_view(page, "#types tbody")
    page.go(1)
    assert shown() == chosen
    page.reload()
    assert shown() == chosen
    page.open(written("snapshot"), address, height=500)
    assert shown() == chosen
    assert is_in_view(page, "#instances")
    assert all("Profiler." in name for name in page.texts("#types tbody td:first-child"))
    assert page.problems() == []


def test_a_link_keeps_the_order_the_cards_and_the_branches(page, written):
    def shown():
        return [page.texts(part) for part in ("#types tbody", "details[open]", "#dominators")]

    page.open(written("snapshot"))
    at_first = shown()
    page.click("#types th button", "Retained")
    page.click("#retainers summary")
    page.click("#dominators tr[data-depth='3'] button")
    changed = shown()
    assert all(now != before for now, before in zip(changed, at_first, strict=True))
    page.click("nav a", "Left out")
    page.open(written("snapshot"), page.evaluate("location.hash"))
    assert shown() == changed

    page.open(written("snapshot"), "#%?type=%E0<b>&sort=constructor&rows=x&cards=9999&more=9999")
    assert shown() == at_first
    assert page.problems() == []


@pytest.mark.slow
def test_several_dumps_are_told_of_as_in_the_terminal(genaware, page, written, leak, snapshots):
    text = genaware("report", "--all", *harness.dumps_in(leak), snapshots[1]).expect(0).stdout
    page.open(written("dumps"))
    assert page.texts("h1") == text.splitlines()[:1]
    assert ".db" not in page.evaluate("document.title") + page.texts("header .faint, h1")[0]
    cards = page.evaluate(
        """[...document.querySelectorAll(":is(#findings, #retainers) details.card")].map((card) => {
          const summary = card.firstChild.cloneNode(true);
          summary.querySelector(".tag")?.remove();
          const where = summary.removeChild(summary.lastChild).textContent;
          return [summary.textContent, where, card.querySelector("a") !== null];
        })"""
    )
    for headline, where, _ in cards:
        assert f". {headline}\n   {where}\n" in text

    (source,) = set(page.texts(".source"))
    assert len(page.texts(":is(#timeline, #types, #instances, #dominators) > .source")) == 4
    dump = source.removeprefix("Of ")
    assert dump in page.texts("#dump")[0]
    assert cards[0][1].endswith(dump)
    assert {where.split()[-1] for _, where, has_link in cards if has_link} == {dump}
    assert len({where.split()[-1] for _, where, _ in cards}) > 1
    assert page.problems() == []


def test_an_unknown_generation_is_not_shown_as_empty(genaware, page, snapshots, tmp_path):
    dump = shutil.copy(snapshots[1], tmp_path)
    harness.alter(dump, f"UPDATE type_stats SET gen = NULL WHERE type = '{table.TRACE}'")
    genaware("report", dump, "--html", tmp_path / "page.html").expect(0)
    page.open(tmp_path / "page.html")
    first, *others = page.texts("#types td:nth-child(4)")
    assert first == "unknown"
    assert all(size.endswith("B") for size in others)


@pytest.mark.slow
def test_the_dominator_tree_names_the_holder_of_most_bytes(
    genaware, dotnet, sample, page, tmp_path
):
    command = dotnet.command(sample("shared-strings"))
    genaware("run", "--gen=2", "--bytes=1", "--out", tmp_path, "--", *command).expect(0)
    genaware("report", harness.dumps_in(tmp_path)[0], "--html", tmp_path / "page.html").expect(0)
    page.open(tmp_path / "page.html")
    assert re.fullmatch(r"System.String via Catalogue.\w*Names", page.texts("#dominators td")[0])


def test_the_types_that_retain_much_can_be_opened(page, written):
    page.open(written("snapshot"))
    page.click("#types th button", "Retained")
    assert page.texts("#types tbody a") == page.texts("#types tbody td:first-child")
    page.click("#types a", "Profiler.Window")
    assert page.texts("#instances summary")[0].startswith("Profiler.Program.MainWindow holds 1 ")
    page.type("#types input", "Profiler.")
    own = {name for name in page.texts("#types td.name") if name.startswith("Profiler.")}
    assert {"Profiler.Table", "Profiler.Navigator"} < own <= set(page.texts("#types a"))


@pytest.mark.slow
def test_two_figures_for_one_thing_are_explained(page, written):
    page.open(written("dump"))
    assert re.search(r"paused [\d.]+ .?s, of which the capture took \d", page.texts("header")[0])
    assert "without the time that a capture adds" in page.texts("#timeline")[0]

    page.open(written("profile"))
    page.point_at(".flame button", "Program.Main")
    assert re.match(rf"{MAIN}: about .* with all that it calls", page.texts(".readout")[0])
    assert "leaves out your other methods" in page.texts("#methods > p")[0]


@pytest.mark.slow
def test_captures_and_the_longest_pause_are_marked(genaware, page, written, leak):
    for width in (1180, PHONE):
        page.open(written("dump"), width=width)
        label, *marks = page.evaluate(
            """[".captured-label", ".captured-mark"]
              .flatMap((name) => [...document.querySelectorAll(name)])
              .map((node) => node.getBoundingClientRect().toJSON())"""
        )
        assert marks
        assert all(label["bottom"] <= mark["top"] for mark in marks)
        assert 0 < label["left"] < label["right"] < width
    assert "captured" in page.texts("#timeline .legend span")

    rows = genaware("timeline", *leak.glob("*.history"), "--json").json()["collections"]
    longest = max(rows, key=lambda row: row["pause_us"])
    page.open(written("timeline"))
    (name,) = [name for name in page.texts("#timeline td.name") if "longest pause" in name]
    assert re.match(r"[\d,]+", name)[0] == f"{longest['number']:,}"


@pytest.mark.slow
@pytest.mark.parametrize(("section", "start"), [("#timeline", "Collection"), ("#holders", "At ")])
def test_a_chart_gives_figures_by_tap_and_by_keyboard(page, written, section, start):
    def readout():
        return page.texts(f"{section} .readout")[0]

    page.open(written("timeline"), width=PHONE)
    page.tap(f"{section} svg")
    tapped = readout()
    assert re.search(r"\d [KM]B", tapped)
    page.open(written("timeline"))
    page.click("nav a", page.texts(f"{section} h2")[0])
    page.press("Tab")
    seen = [readout()]
    for key in ("ArrowRight", "End", "Home"):
        page.press(key)
        seen.append(readout())
    assert len(set(seen[:3])) == 3
    assert seen[3] == seen[0] != tapped
    assert any(text.startswith(start) for text in [tapped, *seen])
    assert page.evaluate("document.activeElement.ariaValueText") == seen[3]
    assert page.problems() == []


@pytest.mark.slow
def test_the_flame_graph_gives_figures_by_tap_and_by_keyboard(page, written):
    def readout():
        return page.texts(".readout")[0]

    page.open(written("profile"), width=PHONE)
    whole = page.texts(".flame button")
    callee = ".flame button[style*='--row: 3;']"
    name = page.texts(callee)[0]
    page.tap(callee)
    assert f"{name}: about " in readout()
    zoomed = page.texts(".flame button")
    assert zoomed != whole
    page.reload()
    assert page.texts(".flame button") == zoomed
    page.go(-1)
    assert page.texts(".flame button") == whole

    page.open(written("profile"))
    page.focus("#flame input")
    page.press("Tab", "ArrowDown", "ArrowDown")
    assert readout().startswith(f"{RENDER}: about ")
    page.press("Enter")
    assert page.evaluate("location.hash").startswith("#flame?frame=")
    assert focused(page) == RENDER
    page.press("ArrowUp")
    assert readout().startswith(f"{MAIN}: about ")
    assert page.problems() == []


def test_the_focus_goes_to_the_first_new_row(page, written):
    page.open(written("snapshot"), "#types?filter=System.Collections")
    for rows, more in (("#types tbody tr", "#types"), ("[data-depth='0'][data-id]", "#dominators")):
        before = len(page.texts(rows))
        page.focus(f"{more} :is(p, [data-depth='0']) .link")
        page.press("Enter")
        row = page.evaluate("document.activeElement.closest('tr').textContent")
        assert row == page.texts(rows)[before]
    page.focus("#dominators button")
    page.press("Enter")
    assert focused(page).startswith("Profiler.Window")


@pytest.mark.parametrize(
    "kind", ["snapshot", *(pytest.param(kind, marks=pytest.mark.slow) for kind in KINDS)]
)
def test_a_page_fits_a_phone(page, written, kind):
    page.open(written(kind), width=PHONE)
    open_every_card(page)
    assert page.evaluate(OFF_SCREEN) == []
    assert page.evaluate(BROKEN_WORDS) == []


def poppler(tool, *arguments):
    if shutil.which(tool) is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{tool} is not on PATH")
    return harness.run([tool, *arguments]).expect(0).stdout


def without_spaces(text):
    return "".join(text.split())


@pytest.mark.slow
def test_print_has_the_columns_the_charts_end_and_the_closed_cards(page, written, tmp_path):
    page.open(written("dump"), scheme="dark")
    closed = page.texts("details:not([open]) > summary")
    page.print(tmp_path / "page.pdf")
    assert page.texts("details:not([open]) > summary") == closed
    printed = without_spaces(poppler("pdftotext", "-raw", tmp_path / "page.pdf", "-"))
    for selector in (
        ".axis span, .captured-label",
        ":is(#timeline, #types, #dominators) .figure",
        "details:not([open]) :is(.object code, .figure)",
    ):
        texts = [without_spaces(text) for text in page.texts(selector)]
        assert texts
        assert [text for text in texts if text not in printed] == []


@pytest.mark.slow
def test_print_has_the_boxes_of_the_flame_graph(page, written, tmp_path):
    page.open(written("profile"))
    page.print(tmp_path / "page.pdf")
    poppler("pdftoppm", "-r", "30", "-singlefile", tmp_path / "page.pdf", tmp_path / "first")
    pixels = (tmp_path / "first.ppm").read_bytes().split(b"\n", 3)[3]
    amber = sum(red > blue + 60 for red, blue in zip(pixels[::3], pixels[2::3], strict=True))
    assert amber > 1000


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_axe_finds_no_barrier(page, written, kind):
    axe = os.environ.get("GA_TEST_AXE")
    if not axe:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("GA_TEST_AXE is not set")

    def violations(options):
        return page.evaluate(
            f"""axe.run({{resultTypes: ["violations"], {options}}}).then(({{violations}}) =>
              violations.map(({{id, nodes}}) => [id, nodes[0].html, nodes[0].failureSummary]))"""
        )

    page.open(written(kind))
    assert kind != "memory" or page.texts("#pauses .symptom")
    # The other cards of a section differ from its first only in their words, and take long.
    page.evaluate(
        """for (const section of document.querySelectorAll("section"))
          section.querySelector("details")?.setAttribute("open", "")"""
    )
    page.evaluate(Path(axe).read_text("utf-8"))
    assert violations("") == []
    page.emulate(scheme="dark", width=PHONE)
    rules = ["color-contrast", "link-in-text-block", "scrollable-region-focusable"]
    assert violations(f"runOnly: {rules}") == []
