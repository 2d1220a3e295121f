"""The clone's walk, against the runtime's own account of the same collection."""

import array
from collections import Counter, defaultdict

import pytest

import harness
import subject
from harness import query

WITNESS = {"CORECLR_PROFILER_PATH": subject.NATIVE / "witness.so", "GA_TEST_HOOK": harness.HOOK}
GC_MODES = {"workstation": subject.WORKSTATION, "server": subject.SERVER}
FROZEN = 3


def read_witness(dump):
    """{address: (class, targets)}"""
    path = dump.with_name(f"witness.{dump.name.split('.')[2]}")
    words = array.array("Q", path.read_bytes())
    objects, at = {}, 0
    while at < len(words):
        end = at + 3 + words[at + 2]
        objects[words[at]] = (words[at + 1], words[at + 3 : end])
        at = end
    return objects


def assert_same_graph(dump, *, dangling=False):
    theirs = read_witness(dump)
    ours = query(dump, "SELECT id, address, type_id, space FROM objects")
    addresses = {id: address for id, address, _, _ in ours}
    known = set(addresses.values())
    assert not theirs.keys() - known
    # Not every runtime walks its frozen objects, but each that it refers to has to be ours.
    assert all(address in theirs or space == FROZEN for _, address, _, space in ours)

    pairs = {(theirs[address][0], type) for _, address, type, _ in ours if address in theirs}
    assert len(pairs) == len(dict(pairs)) == len({type for _, type in pairs})

    # The runtime reports dependent handles apart from the objects.
    targets = defaultdict(Counter)
    edges = "SELECT src_id, dst_id, name FROM refs LEFT JOIN fields ON id = field_id"
    for source, target, field in query(dump, edges):
        if field is None or "dependent" not in field:
            targets[addresses[source]][addresses[target]] += 1
    for address, (_, expected) in theirs.items():
        expected = [target for target in expected if target in known or not dangling]
        assert targets.pop(address, {}) == Counter(expected), f"the object at {address:#x}"
    assert not targets


@pytest.mark.parametrize(
    "gc_mode",
    [
        *GC_MODES,
        pytest.param("segments", marks=pytest.mark.slow),
        pytest.param("server segments", marks=pytest.mark.slow),
    ],
)
def test_graph_is_the_runtimes(app, runtime, gc_mode):
    settings = GC_MODES.get(gc_mode.split()[0], {})
    app.start(runtime, WITNESS | settings | (subject.SEGMENTS if "segments" in gc_mode else {}))
    assert app.do("server") == str("server" in gc_mode)
    app.do("shapes", "collect 2", "collect 2", "shapes")
    dump = app.capture()
    app.finish()
    assert_same_graph(dump)
    assert query(dump, "SELECT text FROM warnings") == []

    assert query(dump, "SELECT DISTINCT space FROM objects ORDER BY 1") == [(0,), (1,), (2,), (3,)]
    types = {name for (name,) in query(dump, "SELECT type FROM type_stats")}
    assert types >= {"Subject.Pair[]", "Subject.Pair[,]", "Subject.Derived<Subject.Pair>"}
    loader_edges = """SELECT DISTINCT t.name FROM types t JOIN objects s ON s.type_id = t.id
        JOIN refs ON src_id = s.id JOIN objects d ON d.id = dst_id
        JOIN types dt ON dt.id = d.type_id WHERE dt.name = 'System.Reflection.LoaderAllocator'"""
    holders = {name for (name,) in query(dump, loader_edges)}
    assert holders >= {"Subject.Plugin", "Subject.Plugin[]", "Subject.Plugin+Blank"}


@pytest.mark.slow_on_other_runtimes
@pytest.mark.parametrize("gc_mode", ["workstation", pytest.param("server", marks=pytest.mark.slow)])
@pytest.mark.parametrize("moment", ["during", "starting"])
def test_captures_beside_a_background_collection(app, runtime, gc_mode, moment):
    settings = {"GA_TEST_ONLY": moment, "GENAWARE_BYTES": "1"}
    # Without DATAS a server's gen0 grows so large that little reaches gen2.
    settings |= subject.DATAS if gc_mode == "server" else subject.WORKSTATION
    app.start(runtime, WITNESS | harness.SMALL_GEN0 | settings)
    app.do("overlap" if moment == "during" else "churn")
    harness.wait_until(lambda: list(app.out.glob("witness.*")), "a background collection")
    app.do("calm")
    app.settle()
    app.finish()
    assert harness.dumps_in(app.out), app.stderr
    (dump,) = harness.dumps_in(app.out)
    subject.assert_valid(dump)
    assert_same_graph(dump, dangling=moment == "during")


@pytest.mark.slow_on_other_runtimes
@pytest.mark.parametrize("gc_mode", GC_MODES)
@pytest.mark.parametrize("gen", [0, 1, 2])
def test_findings_add_up_in_each_generation(app, runtime, gc_mode, gen):
    app.start(runtime, GC_MODES[gc_mode] | {"GENAWARE_GEN": gen})
    app.do("shapes", "collect 2", "collect 2", "collect 2", "shapes", f"leak {gen}")
    app.settle()
    (dump,) = harness.dumps_in(app.out)
    subject.assert_names_the_leak(dump)
    assert query(dump, "SELECT gen, gc_mode LIKE '%server%' FROM capture") == [
        (gen, gc_mode == "server")
    ]


@pytest.mark.slow_on_other_runtimes
@pytest.mark.parametrize("gc_mode", GC_MODES)
def test_supported_api_turns_background_gc_off(app, runtime, gc_mode):
    app.start(runtime, GC_MODES[gc_mode] | {"GENAWARE_SUPPORTED_API": "1"})
    assert app.do("ballast 8", "collect 2", "background") == "False"
    app.capture()


def test_background_gc_stays_on_by_default(app, runtime):
    app.start(runtime)
    app.capture()
    assert app.do("ballast 8", "collect 2", "background") == "True"
