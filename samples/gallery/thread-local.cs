// A serializer finds cycles with a ThreadLocal set of visited objects, and never empties it.
// pattern: thread-local
// field: Archive.Export.GraphWriter._visited
// allocated: Archive.Export.Program.Main

using System.Text;

namespace Archive.Export;

internal sealed class Folder(string description)
{
    public string Description => description;

    public Folder Parent { get; init; }
}

internal sealed class GraphWriter
{
    private readonly ThreadLocal<HashSet<Folder>> _visited = new(() => new HashSet<Folder>());

    public byte[] Write(Folder folder)
    {
        var text = new StringBuilder();
        for (; folder != null && _visited.Value.Add(folder); folder = folder.Parent)
        {
            text.Append($"<folder>{folder.Description}</folder>");
        }
#if FIXED
        _visited.Value.Clear();
#endif
        return Encoding.UTF32.GetBytes(text.ToString());
    }
}

internal static class Program
{
    private static void Main()
    {
        var writer = new GraphWriter();
        long written = 0;
        for (int number = 0; number < 60_000; number++)
        {
            var parent = new Folder($"Year {number / 12}".PadRight(500));
            var folder = new Folder($"Month {number % 12}".PadRight(500)) { Parent = parent };
            written += writer.Write(folder).Length;
        }
        Console.WriteLine($"Wrote {written} bytes.");
    }
}
