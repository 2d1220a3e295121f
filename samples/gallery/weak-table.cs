// A ConditionalWeakTable frees a value when its key dies, but a list keeps all the small keys.
// pattern: growing-collection
// field: Lint.Analysis.Workspace._checked
// allocated: Lint.Analysis.Parser.Parse

using System.Runtime.CompilerServices;

namespace Lint.Analysis;

internal sealed class SourceFile(string path)
{
    public string Path => path;
}

internal sealed record SyntaxTree(int[] Tokens);

internal static class Parser
{
    private static readonly ConditionalWeakTable<SourceFile, SyntaxTree> Trees = new();

    public static SyntaxTree TreeOf(SourceFile file) => Trees.GetValue(file, Parse);

    private static SyntaxTree Parse(SourceFile file)
    {
        string text = $"// {file.Path}".PadRight(12_000, ';');
        var tokens = new int[text.Length / 15];
        for (int token = 0; token < tokens.Length; token++)
        {
            tokens[token] = text[token * 15];
        }
        return new SyntaxTree(tokens);
    }
}

internal sealed class Workspace
{
#if FIXED
    private int _checked;

    public int Checked => _checked;
#else
    private readonly List<SourceFile> _checked = new();

    public int Checked => _checked.Count;
#endif

    public int Check(SourceFile file)
    {
#if FIXED
        _checked++;
#else
        _checked.Add(file);
#endif
        return Parser.TreeOf(file).Tokens.AsSpan().Count(';');
    }
}

internal static class Program
{
    private static void Main()
    {
        var workspace = new Workspace();
        long statements = 0;
        for (int number = 0; number < 28_000; number++)
        {
            statements += workspace.Check(new SourceFile($"src/module{number}.cs"));
        }
        Console.WriteLine($"Checked {statements} statements in {workspace.Checked} files.");
    }
}
