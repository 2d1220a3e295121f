"""The project's own scripts refuse what they should."""

import pytest

import harness

SCRIPTS = harness.ROOT / "scripts"


def check_include(tree, source_folder, header_folder, spelling):
    for folder in (source_folder, header_folder):
        (tree / folder).mkdir(parents=True, exist_ok=True)
    (tree / header_folder / "it.h").touch()
    (tree / source_folder / "user.c").write_text(f"#include <stdio.h>\n#include {spelling}\n")
    return harness.run([SCRIPTS / "check-includes", tree])


@pytest.mark.parametrize(
    ("source", "header", "spelling"),
    [
        ("src/clr", "src/base", '"base/it.h"'),
        ("src/clr", "src/clr", '"it.h"'),
        ("analyze/cli", "src/capture", '"capture/it.h"'),
        ("analyze/store/sqlite", "analyze/analysis/chains", '"analysis/chains/it.h"'),
    ],
)
def test_forward_include_is_accepted(tmp_path, source, header, spelling):
    check_include(tmp_path, source, header, spelling).expect(0)


@pytest.mark.parametrize(
    ("source", "header", "spelling"),
    [
        ("src/base", "src/spool", '"spool/it.h"'),
        ("src/base", "src/spool", '"../spool/it.h"'),
        ("src/capture", "src/sampling", "<sampling/it.h>"),
        ("src/dotnet", "src/clr", '"clr/it.h"'),
        ("src/capture", "src/dotnet", '"dotnet/it.h"'),
        ("src/clr", "analyze/graph", '"graph/it.h"'),
        ("analyze/cli", "src/clr", '"clr/it.h"'),
        ("analyze/store", "analyze/render", '"render/it.h"'),
        ("analyze/query", "analyze/store", '"store/it.h"'),
        ("analyze/cli", "tests/support", '"support/it.h"'),
    ],
)
def test_backward_include_is_refused(tmp_path, source, header, spelling):
    result = check_include(tmp_path, source, header, spelling).expect(1)
    assert result.stderr == f"{source}/user.c:2: {source} must not include {header}\n"


def test_folder_without_a_rank_is_refused(tmp_path):
    result = check_include(tmp_path, "src/extra", "src/base", '"base/it.h"').expect(1)
    assert "src/extra has no rank" in result.stderr


def test_unknown_sample_lists_the_known_ones(tmp_path):
    result = harness.run([SCRIPTS / "build-samples", tmp_path, "dmeo"]).expect(1)
    assert "no program is called 'dmeo'; there are: demo " in result.stderr
