// Each query is traced by an ActivitySource of its own, which is listed until it is disposed.
// pattern: undisposed-telemetry
// field: System.Diagnostics.ActivitySource.s_activeSources
// allocated: Reports.Queries.Program.Describe

using System.Diagnostics;

namespace Reports.Queries;

internal sealed class TracedQuery(string text) : IDisposable
{
    private readonly ActivitySource _source = new(text);

    public long Run()
    {
        using Activity activity = _source.StartActivity("run");
        long rows = 0;
        for (int page = 0; page < 16; page++)
        {
            var ids = new long[1400];
            Array.Fill(ids, page);
            rows += ids.Length - ids.AsSpan().Count(0L);
        }
        return rows;
    }

    public void Dispose()
    {
#if FIXED
        _source.Dispose();
#endif
    }
}

internal static class Program
{
    private static readonly string Selection =
        string.Join(", ", Enumerable.Range(0, 450).Select(i => $"week_{i}"));

    private static string Describe(int region) =>
        $"SELECT {Selection} FROM sales WHERE region = {region}";

    private static void Main()
    {
        long rows = 0;
        for (int region = 0; region < 4000; region++)
        {
            using var query = new TracedQuery(Describe(region));
            rows += query.Run();
        }
        Console.WriteLine($"Read {rows} rows.");
    }
}
