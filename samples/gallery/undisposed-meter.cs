// Each import makes a Meter for its counters. The runtime lists every Meter until it is disposed.
// pattern: undisposed-telemetry
// field: System.Diagnostics.Metrics.Meter.s_allMeters
// allocated: Stock.Imports.ImportMetrics (constructor)

using System.Diagnostics.Metrics;

namespace Stock.Imports;

internal sealed class ImportMetrics : IDisposable
{
    private readonly Meter _meter = new("Stock.Imports");
    private readonly Counter<long> _cells;

    public ImportMetrics(string[] columns)
    {
        _cells = _meter.CreateCounter<long>("cells", "cell", string.Join(", ", columns));
    }

    public void Count(int cells) => _cells.Add(cells);

    public void Dispose()
    {
#if FIXED
        _meter.Dispose();
#endif
    }
}

internal static class Program
{
    private static readonly string[] Columns =
        [.. Enumerable.Range(0, 150).Select(i => $"depot {i}")];

    private static int Import(int file)
    {
        using var metrics = new ImportMetrics(Columns);
        int cells = 0;
        for (int sheet = 0; sheet < 8; sheet++)
        {
            var quantities = new int[2500];
            Array.Fill(quantities, file + sheet);
            cells += quantities.Length - quantities.AsSpan().Count(0);
        }
        metrics.Count(cells);
        return cells;
    }

    private static void Main()
    {
        long cells = 0;
        for (int file = 0; file < 9000; file++)
        {
            cells += Import(file);
        }
        Console.WriteLine($"Imported {cells} cells.");
    }
}
