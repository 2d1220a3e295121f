"""What the Tab key offers in bash and in zsh."""

import re

import pytest

import harness

FOLDER = harness.BUILD / "packaging"

BASH = """
source "$0/genaware"
COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
_genaware
printf '<%s>\n' "${COMPREPLY[@]}"
"""

# Completion needs a terminal. The inner shell prints what each call of compadd would offer.
ZSH_INNER = r"""
fpath=($FOLDER $fpath)
autoload compinit && compinit -u -D
compadd() {
    local -a found
    if (( ${@[(I)-[ODA]]} == 0 )); then
        builtin compadd -O found "$@"
        (( $#found == 0 )) || printf '\n<%s>\n' $found
    fi
    builtin compadd "$@"
}
offer() { BUFFER=$LINE; CURSOR=$#BUFFER; zle complete-word; print '\nFINISHED' }
zle -N zle-line-init offer
"""
ZSH = """
zmodload zsh/zpty
zpty inner zsh -d -i
zpty -r inner output '*FINISHED*'
zpty -d inner
print -r -- $output
"""


def in_bash(line, folder):
    return harness.run(["bash", "-c", BASH, FOLDER, *line.split(" ")], cwd=folder)


def in_zsh(line, folder):
    (folder.parent / ".zshrc").write_text(ZSH_INNER)
    env = {"ZDOTDIR": folder.parent, "FOLDER": FOLDER, "LINE": line, "TERM": "vt100"}
    return harness.run(["zsh", "-f", "-c", ZSH], cwd=folder, env=env)


@pytest.fixture(params=[in_bash, in_zsh])
def offered(request, tmp_path):
    """offered(words) is the set of completions of the last word."""
    folder = tmp_path / "work"
    (folder / "dumps").mkdir(parents=True)
    (folder / "dump.db").touch()

    def complete(words):
        output = request.param(f"genaware {words}", folder).expect(0).stdout
        return set(re.findall(r"^<(.+)>", output, re.MULTILINE))

    return complete


@pytest.mark.mostly_slow
def test_every_command_and_flag_of_the_help_is_offered(genaware, offered):
    listing = genaware("help").expect(0).stdout.split("Start with:")[0]
    commands = set(re.findall(r"^  (\w+) ", listing, re.MULTILINE))
    assert offered("help ") == commands
    for command in commands:
        text = genaware("help", command).expect(0).stdout
        flags = set(re.findall(r"^  (?:-\w, )?(--[\w-]+)", text, re.MULTILINE))
        assert offered(f"{command} --") == flags, command


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("rep", {"report"}),
        ("report du", {"dump.db", "dumps"}),
        ("report dump.db --js", {"--json"}),
        ("run --out du", {"dumps"}),
        ("run --bytes du", set()),
        ("run --bytes 1MB -- sha256su", {"sha256sum"}),
        ("run -- cat du", {"dump.db", "dumps"}),
    ],
)
def test_a_word_is_completed_by_its_place(offered, words, expected):
    assert offered(words) == expected
