"""Programs that we did not write: the SDK's compiler and MSBuild, against ClrMD."""

import pytest

import harness
from harness import query
from subject import WORKSTATION
from test_names import Dump

pytestmark = pytest.mark.slow

CLASS = """
public class Part{n} : System.IComparable<Part{n}> {{
    private readonly System.Collections.Generic.List<string> _names = new();
    public int CompareTo(Part{n} other) => _names.Count - other._names.Count;
    public async System.Threading.Tasks.Task<int> Count(string prefix) {{
        await System.Threading.Tasks.Task.Yield();
        return _names.FindAll(name => name.StartsWith(prefix + {n})).Count;
    }}
}}
"""

PROJECT = """<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <TargetFramework>net$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework>
  </PropertyGroup>
</Project>
"""


def newest(dotnet, pattern):
    return max(dotnet.path.parent.glob(pattern.format(dotnet.major)))


def compiler(dotnet, folder):
    (folder / "large.cs").write_text("".join(CLASS.format(n=n) for n in range(500)))
    pack = newest(dotnet, "packs/Microsoft.NETCore.App.Ref/{}.*/ref/*")
    references = [
        f"-r:{pack}/System.{name}.dll" for name in ("Runtime", "Collections", "Threading")
    ]
    csc = newest(dotnet, "sdk/{}.*/Roslyn/bincore/csc.dll")
    return dotnet.command(csc, "-nologo", "-target:library", *references, "large.cs")


def msbuild(dotnet, folder):
    """Evaluates the SDK's targets, which needs no restore and no other process."""
    (folder / "empty.csproj").write_text(PROJECT)
    program = newest(dotnet, "sdk/{}.*/MSBuild.dll")
    return dotnet.command(
        program, "-nologo", "-nodeReuse:false", "-t:GetTargetPath", "empty.csproj"
    )


@pytest.mark.parametrize(
    ("program", "heap", "namespace"),
    [(compiler, "12MB", "Microsoft.CodeAnalysis."), (msbuild, "4MB", "Microsoft.Build.")],
)
def test_types_agree_with_clrmd(genaware, dotnet, tmp_path, program, heap, namespace):
    command = program(dotnet, tmp_path)
    env = harness.SMALL_GEN0 | WORKSTATION | {"DOTNET_CLI_HOME": tmp_path}
    genaware("run", "--core", "--heap", heap, "--", *command, cwd=tmp_path, env=env).expect(0)
    (dump,) = harness.dumps_in(tmp_path)

    oracle = dotnet.command(harness.from_nuget("count-types.cs"), dump.with_suffix(".core"))
    lines = harness.run(oracle).expect(0).stdout.splitlines()
    theirs = sorted(tuple(map(int, line.split())) for line in lines)
    ours = query(
        dump, "SELECT min(address), count(*), sum(size) FROM objects GROUP BY type_id ORDER BY 1"
    )
    assert len(ours) > 500
    assert ours == theirs

    assert Dump(dump).leftovers() == []
    assert query(dump, "SELECT text FROM warnings WHERE text LIKE '%name%'") == []
    assert namespace in genaware("report", dump).expect(0).stdout
