"""The command line, the help and the manual page. None of this needs .NET."""

import re

import pytest

import harness

MANUAL = (harness.ROOT / "man/genaware.1").read_text(encoding="utf-8").replace("\\-", "-")


@pytest.fixture(scope="module")
def helps(genaware):
    """Each command's help, by name."""
    overview = genaware("--help").expect(0).stdout
    names = re.findall(r"^  (\w+) ", overview.split("Start with:")[0], re.M)
    assert {"run", "report", "help"} <= set(names)
    return {name: genaware(name, "--help").expect(0).stdout for name in names}


def manual_part(heading):
    return re.search(rf"^{heading}\n(.*?)^\.S[sh] ", MANUAL, re.M | re.S)[1]


def flags_in_manual(heading):
    return set(re.findall(r"^\.It (?:Fl \w , )?Fl -([\w-]+)", manual_part(heading), re.M))


def test_manual_has_exactly_the_commands_and_flags_of_the_help(helps):
    assert set(re.findall(r"^\.Ss (\w+)$", MANUAL, re.M)) == set(helps)
    for name, text in helps.items():
        documented = flags_in_manual(rf"\.Ss {name}") | {"help"}
        if ".Sx SETTINGS" in manual_part(rf"\.Ss {name}"):
            documented |= flags_in_manual(r"\.Sh SETTINGS")
        assert set(re.findall(r"^  (?:-\w, )?--([\w-]+)", text, re.M)) == documented, name


def test_manual_pairs_each_setting_with_its_variable(genaware):
    pairs = re.findall(r"^\.It Fl -([\w-]+)( Ar \w+)? , Ev (\w+)$", MANUAL, re.M)
    assert {flag for flag, _, _ in pairs} == flags_in_manual(r"\.Sh SETTINGS")
    for flag, value, variable in pairs:
        words = (
            [f"--{flag}", {"sample": "cpu", "stacks": "100"}.get(flag, "0")]
            if value
            else [f"--{flag}"]
        )
        assert variable in genaware("env", "--json", "--hook=/h", *words).json()["variables"]


def test_every_way_to_ask_for_help(genaware, helps):
    for name, text in helps.items():
        assert text.startswith(f"Usage: genaware {name} ")
        assert max(map(len, text.splitlines())) <= 100
        assert genaware("help", name).stdout == genaware(name, "-h").stdout == text


def test_the_help_starts_with_what_most_people_need(genaware, helps):
    groups = re.findall(r"^(.*\?)\n((?:  .*\n)+)", genaware("--help").stdout, re.M)
    names = {question: re.findall(r"^  (\w+)", lines, re.M) for question, lines in groups}
    assert sorted(name for group in names.values() for name in group) == sorted(helps)
    assert next(iter(names.items())) == ("Is it leaking?", ["run", "attach", "leaks"])
    assert names["Anything else?"] == ["sql", "help"]
    for name, text in helps.items():
        flags = re.findall(r"^  (?:-\w, )?--([\w-]+)", text, re.M)
        first = re.findall(r"^  (?:-\w, )?--([\w-]+)", text.split("More flags:")[0], re.M)
        assert len(flags) == len(set(flags)) and len(first) <= 7, name
    assert "Common flags:\n  --out FOLDER" in helps["run"]


def test_version(genaware):
    assert re.fullmatch(r"genaware \d+\.\d+\.\d+\n", genaware("--version").expect(0).stdout)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "Usage: genaware COMMAND"),
        (["reprot"], "did you mean 'report'?"),
        (["zzz"], "unknown command 'zzz'\n"),
        (["help", "chekc"], "did you mean 'check'?"),
        (["--json", "report"], "expected a command before '--json'"),
        (["report"], "report needs DUMP"),
        (["report", "a.db", "--jsno"], "did you mean '--json'?"),
        (["report", "a.db", "-json"], "did you mean '--json'?"),
        (["report", "a.db", "--json=no"], "--json takes no value"),
        (["types", "a.db", "b.db"], "unexpected 'b.db'"),
        (["sql", "a.db", "SELECT 1", "--csv", "--json"], "either --csv or --json"),
        (["check", "a.db", "--max-growth=lots"], "--max-growth"),
        (["check", "a.db", "--max"], "did you mean '--max-bytes'?"),
        (["check", "a.db", "--max-bytes"], "--max-bytes needs a value"),
        (["check", "a.db", "--max-bytes", "--json"], "--max-bytes needs a value"),
        (["check", "a.db", "--max-bytes=lots"], "--max-bytes: 'lots'"),
        (["report", "a.db", "--pprof=a", "--json"], "either --pprof or --json"),
        (["metrics", ".", "--every=1m"], "--every needs --out"),
        (["metrics", ".", "--out=a", "--every=0"], "--every: the least is 100 ms"),
        (["metrics", ".", "--out=a", "--listen=0"], "either --out or --listen"),
        (["metrics", ".", "."], ". is named twice"),
        (["metrics", ".", "--listen=127.0.0.1"], "does not end with a port"),
        (["metrics", ".", "--listen=65536"], "does not end with a port"),
        (["metrics", ".", "--listen=shop:9464"], "'shop' is not an IP address"),
        (["run"], "run needs COMMAND"),
        (["run", "--out", "--", "true"], "--out needs a value"),
        (["env", "--format", "fish"], "not one of sh, docker, systemd, k8s"),
        (["env", "--hook", "hook.so"], "not an absolute path"),
        (["\x1b[2J"], "unknown command '\\x1b[2J'"),
    ],
)
def test_wrong_usage(genaware, words, message):
    result = genaware(*words).expect(2)
    assert message in result.stderr
    assert result.stdout == ""


def test_a_full_disk_is_noticed(genaware):
    with open("/dev/full", "w", encoding="utf-8") as full:
        result = genaware("--help", stdout=full).expect(3)
    assert result.stderr == "genaware: cannot write the output: No space left on device\n"
