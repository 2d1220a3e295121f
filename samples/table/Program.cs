// A profiler's table of time ranges, with two leaks. docs/comparing.md finds them one after the
// other. With FIXED defined, the first is fixed.
//
// Each line of input is a number: change the selection that many times. Then it prints "ready".

using System;
using System.Collections.Generic;

namespace Profiler;

internal sealed class StackTrace(long time)
{
    public readonly long Time = time;
    public long Thread, Depth, Frame0, Frame1, Frame2, Frame3, Frame4, Frame5;
}

internal sealed class TimeRange
{
    private const int TracesInRange = 100;
    private readonly List<StackTrace> _traces = new(TracesInRange);

    public TimeRange(long start)
    {
        for (int i = 0; i < TracesInRange; i++)
        {
            _traces.Add(new StackTrace(start + i));
        }
    }

    public int Count => _traces.Count;
}

internal sealed class Row(TimeRange range)
{
    public TimeRange Range { get; } = range;
}

internal sealed class Table
{
    private const int RowsShown = 10;
    private readonly List<Row> _rows = [];
    private readonly Dictionary<Row, int> _heights = [];

    public void Rebuild(long start)
    {
        _rows.Clear();
#if FIXED
        _heights.Clear();
#endif
        for (int i = 0; i < RowsShown; i++)
        {
            var row = new Row(new TimeRange(start + i));
            _rows.Add(row);
            _heights[row] = row.Range.Count;
        }
    }
}

internal sealed class Navigator
{
    // The second leak: the way back has no limit.
    private readonly Stack<TimeRange> _visited = new();

    public void Visit(long start) => _visited.Push(new TimeRange(start));
}

internal sealed class Window
{
    private readonly Table _table = new();
    private readonly Navigator _navigator = new();
    private long _selection;

    public void SelectNext()
    {
        _selection++;
        _navigator.Visit(_selection);
        _table.Rebuild(_selection);
    }
}

internal static class Program
{
    private static readonly Window MainWindow = new();

    private static void Main()
    {
        MainWindow.SelectNext();
        Console.WriteLine($"ready, as process {Environment.ProcessId}");
        while (Console.ReadLine() is string line)
        {
            if (!int.TryParse(line, out int changes))
            {
                Console.WriteLine("type how many times to change the selection");
                continue;
            }

            for (int i = 0; i < changes; i++)
            {
                MainWindow.SelectNext();
            }

            Console.WriteLine("ready");
        }
    }
}
