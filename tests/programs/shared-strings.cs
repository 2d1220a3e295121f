// Two statics share many small strings, so only the roots dominate those. Two more share the one
// that is largest.

namespace Shop;

internal static class Catalogue
{
    public static readonly string Terms = new('t', 100_000);
    public static readonly string ShownTerms = Terms;
    public static readonly string[] Names = [.. Enumerable.Range(0, 20_000).Select(n => $"item {n}")];
    public static readonly string[] SortedNames = [.. Names.Order(StringComparer.Ordinal)];

    private static void Main()
    {
        Console.WriteLine(SortedNames.Length + ShownTerms.Length);
        GC.Collect();
    }
}
