"""Names in a dump read as in the source. tests/programs/names.cs says what each should be."""

import contextlib
import re
import sqlite3

import pytest

import harness

TOPICS = [
    "statics",
    "collectible",
    "delegates",
    "tiered",
    "generated",
    "fields",
    "scripts",
    "roots",
]
MODES = {
    "default": {},
    "optimised": {"DOTNET_TieredCompilation": "0", "DOTNET_gcServer": "1"},
}
# The field with a multicast delegate's subscribers, up to .NET 10 and after.
LISTS = "('_invocationList', '_helperObject')"
FIRST_FULL_COLLECTION = ("--gen", "2", "--heap", "1")


class Dump:
    def __init__(self, path):
        self.database = sqlite3.connect(f"file:{path}?mode=ro", uri=True)

    def rows(self, query, *values):
        return self.database.execute(query, values).fetchall()

    def column(self, query, *values):
        return [row[0] for row in self.rows(query, *values)]

    def leftovers(self):
        """The names that still show what the compiler or the runtime made of them."""
        names = self.column(
            "SELECT name FROM types UNION SELECT name FROM fields UNION SELECT name FROM methods"
            " UNION SELECT name FROM roots WHERE name NOT NULL"
        )
        return [n for n in names if re.search(r"(^|[.+ <])<|`|__Canon|\+0x|^\(type \d|\$", n)]

    def mark(self, number):
        (mark,) = self.column(
            "SELECT o.id FROM objects o JOIN types t ON t.id = o.type_id"
            " WHERE t.name = 'Names.Mark[]' AND o.size = ?",
            24 + 8 * number,
        )
        return mark

    def subject(self, number):
        (subject,) = self.column(
            "SELECT b.dst_id FROM refs a JOIN refs b USING (src_id)"
            " WHERE a.dst_id = ? AND b.dst_id != a.dst_id",
            self.mark(number),
        )
        return subject

    def holders(self, held):
        """Its roots, or else its fields."""
        roots = self.rows("SELECT kind, name FROM roots WHERE object_id = ? AND NOT inferred", held)
        if roots:
            return {f"{kind} {name}" if name else kind for kind, name in roots}
        return {
            f"field {owner}.{field}"
            for owner, field in self.rows(
                "SELECT t.name, f.name FROM refs r JOIN fields f ON f.id = r.field_id"
                " JOIN objects o ON o.id = r.src_id"
                " JOIN types t ON t.id = coalesce(f.type_id, o.type_id) WHERE r.dst_id = ?",
                held,
            )
        }

    def answer(self, question, number, expected):
        if question == "type":
            return self.column(
                "SELECT t.name FROM objects o JOIN types t ON t.id = o.type_id WHERE o.id = ?",
                self.subject(number),
            )[0]
        if question == "methods":
            return ",".join(sorted(self.methods(self.subject(number))))
        mark = self.mark(number)
        answer = " and ".join(sorted(self.holders(mark)))
        if " > " in expected:
            (owner,) = self.column("SELECT src_id FROM refs WHERE dst_id = ?", mark)
            above = " and ".join(sorted(self.holders(owner)))
            return f"{above} > {answer.removeprefix('field ')}"
        return answer

    def methods(self, delegate):
        return self.column(
            "SELECT m.name FROM (SELECT ? AS id UNION ALL SELECT b.dst_id FROM refs a"
            "   JOIN fields f ON f.id = a.field_id JOIN refs b ON b.src_id = a.dst_id"
            f"   WHERE a.src_id = ? AND f.name IN {LISTS}) entry"
            " JOIN delegates d ON d.object_id = entry.id JOIN methods m ON m.id = d.method_id",
            delegate,
            delegate,
        )


@contextlib.contextmanager
def captured(genaware, folder, flags, command, env):
    result = genaware("run", *flags, "--out", folder, "--", *command, env=env).expect(0)
    (path,) = harness.dumps_in(folder)
    dump = Dump(path)
    with contextlib.closing(dump.database):
        yield dump, result


def assert_reads_as_in_the_source(dump, output):
    lines = [line.split("\t") for line in output.splitlines()]
    assert list(dict.fromkeys(topic for topic, *_ in lines)) == TOPICS
    wrong = [
        f"{topic} {number}: expected {expected}, found {found}"
        for topic, question, number, expected in lines
        if (found := dump.answer(question, int(number), expected)) != expected
    ]
    wrong += [f"leftover: {name}" for name in dump.leftovers()]
    wrong += [f"warning: {text}" for text in dump.column("SELECT text FROM warnings")]
    assert not wrong, "\n".join(wrong)
    assert dump.column(
        "SELECT kind FROM roots JOIN objects o ON o.id = object_id"
        " WHERE o.size = 54352 AND NOT inferred"
    ) == ["pinned-handle"]


@pytest.mark.parametrize("mode", ["default", pytest.param("optimised", marks=pytest.mark.slow)])
def test_everything_reads_as_in_the_source(genaware, runtime, sample, tmp_path, mode):
    command = runtime.command(sample("names"))
    env = harness.LARGE_GEN0 | MODES[mode]
    with captured(genaware, tmp_path, FIRST_FULL_COLLECTION, command, env) as (dump, run):
        assert_reads_as_in_the_source(dump, run.stdout)


@pytest.mark.slow_on_other_runtimes
def test_a_web_service_has_nothing_unnamed(genaware, runtime, sample, tmp_path):
    flags = ("--after", "5", "--bytes", "1")
    command = runtime.command(sample("web-audit"))
    with captured(genaware, tmp_path, flags, command, harness.SMALL_GEN0) as (dump, _):
        assert dump.column("SELECT text FROM warnings") == []
        assert dump.leftovers() == []
        assert dump.column("SELECT count(*) FROM types WHERE name LIKE '%Kestrel%'")[0] > 100
        assert (
            dump.rows(
                "SELECT t.name FROM objects o JOIN types t ON t.id = o.type_id"
                " JOIN types b ON b.id = t.base_id WHERE b.name = 'System.MulticastDelegate'"
                " AND o.id NOT IN (SELECT object_id FROM delegates) AND o.id NOT IN"
                " (SELECT src_id FROM refs JOIN fields f ON f.id = field_id"
                f"  WHERE f.name IN {LISTS} AND dst_id IN (SELECT o.id FROM objects o"
                "   JOIN types t ON t.id = o.type_id WHERE t.name LIKE '%[]'))"
            )
            == []
        )
