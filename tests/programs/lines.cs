// Many ways to fill a field and to empty it. A comment at the end of a line says what the line does
// to which holders; no other line does either.

using System.Collections.Concurrent;
using System.Collections.Immutable;
using System.Runtime.InteropServices;

namespace Lines;

public sealed class Row
{
    public void Handle()
    {
    }
}

public interface IBus
{
    event Action Sent;

    List<Row> Log { get; }
}

#pragma warning disable CS0067 // No event is raised.

public sealed class Bus : IBus
{
    public event Action Sent;

    public List<Row> Log { get; } = new();
}

public sealed class Pool<T>
{
    public static readonly Stack<T> Idle = new();

    public sealed class Shelf
    {
        public readonly HashSet<T> Items = new();
    }

    public static void Return(T item) => Idle.Push(item); // adds Idle
}

public sealed class Store
{
    public static readonly List<Row> Shared = new();

    public static event Action Changed;

    public readonly Dictionary<int, Row> ById = new();

    private readonly List<Row> _rows = new();
    private readonly List<Row> _untouched = new();
    private readonly ICollection<Row> _abstract = new List<Row>();
    private readonly Dictionary<int, List<Row>> _byTenant = new();
    private readonly ConcurrentDictionary<int, ConcurrentQueue<Row>> _queues = new();
    private readonly Dictionary<int, Stream> _streams = new();
    private readonly Queue<Row> _awaited = new();
    private readonly List<Row> _passed = new();
    private readonly Pool<Row>.Shelf _shelf = new(); // adds _shelf
    private readonly IBus _bus = new Bus();
    private readonly Row[] _slots = new Row[4];
    private readonly Row _only = new(); // adds _only
    private ImmutableList<Row> _versions = ImmutableList<Row>.Empty;
    private ImmutableDictionary<int, Row> _swapped = ImmutableDictionary<int, Row>.Empty;
    private List<Row> _lazy;
    private List<Row> _replaced = new();
    private long[] _numbers = new long[1];
    private (List<Row> First, int Count) _pair = (new List<Row>(), 0);
    private Action _callbacks;
    private Row _latest;

    public Row Current { get; set; }

    private List<Row> Rows => _rows;

    private static void Keep(List<Row> rows, Row row) => rows.Add(row);

    private static void KeepTwice(List<Row> rows, Row row) => Keep(rows, row);

    public void Empty(Row row)
    {
        _rows.RemoveAll(other => other == row); // removes _rows
        ById.Remove(1, out _); // removes ById
        _byTenant.GetValueOrDefault(1)?.Clear(); // removes _byTenant
        _slots[0] = null; // removes _slots
        _versions = _versions.Remove(row); // removes _versions
        _replaced = new List<Row>(); // removes _replaced
        _callbacks -= row.Handle; // removes _callbacks
        _bus.Sent -= row.Handle; // removes Sent _bus
        _latest = null; // removes _latest
        Current = null; // removes Current
        Interlocked.Exchange(ref _lazy, null); // removes _lazy
        while (_awaited.TryDequeue(out _)) // removes _awaited
        {
        }
    }

    public void Fill(bool flag)
    {
        _rows.Add(flag ? new Row() : _untouched.FirstOrDefault()); // adds _rows
        Rows.Insert(0, new Row()); // adds _rows
        ById[_untouched.Count] = new Row(); // adds ById
        _abstract?.Add(new Row()); // adds _abstract
        (_lazy ??= new List<Row>()).Add(new Row()); // adds _lazy
        _replaced.Add(new Row()); // adds _replaced
        _slots[1] = new Row(); // adds _slots
        _versions = _versions.Add(new Row()); // adds _versions
        ImmutableInterlocked.TryAdd(ref _swapped, 1, new Row()); // adds _swapped
        Array.Resize(ref _numbers, 8); // adds _numbers
        _pair.First.Add(new Row()); // adds _pair.Item1
        _pair.Count++;
        _callbacks += new Row().Handle; // adds _callbacks
        Changed += new Row().Handle; // adds Changed
        _bus.Sent += new Row().Handle; // adds Sent _bus
        _bus.Log.Add(new Row()); // adds Log
        _shelf.Items.Add(new Row()); // adds Items
        _latest = new Row(); // adds _latest
        Current = new Row(); // adds Current
        Keep(_passed, new Row()); // adds _passed
        KeepTwice(_passed, new Row()); // adds _passed
        Pool<Row>.Return(new Row());
        CollectionsMarshal.GetValueRefOrAddDefault(ById, 2, out _) = new Row(); // adds ById
    }

    public void FillEntries()
    {
        if (!_byTenant.TryGetValue(1, out var rows))
        {
            _byTenant[1] = rows = new List<Row>(); // adds _byTenant
        }
        rows.Add(new Row()); // adds _byTenant
        var queue = _queues.GetOrAdd(1, _ => new ConcurrentQueue<Row>()); // adds _queues
        queue.Enqueue(new Row()); // adds _queues
        _streams.Add(1, new MemoryStream()); // adds _streams
        foreach (var stream in _streams.Values)
        {
            stream.WriteByte(1);
            stream.Dispose();
        }
    }

    public async Task FillLaterAsync()
    {
        _awaited.Enqueue(await Task.Run(() => new Row())); // adds _awaited
        var copy = _rows;
        await Task.Yield();
        copy.Add(new Row()); // adds _rows
        await Task.Run(() =>
        {
            Shared.Add(new Row()); // adds Shared
        });
        new List<Row> { new() }.ForEach(Shared.Add); // adds Shared
        _ = FillLazily().Count();

        IEnumerable<int> FillLazily()
        {
            yield return 0;
            Shared.Add(new Row()); // adds Shared
        }
    }

    public static Action Capture()
    {
        var seen = new List<Row>();
        return () =>
        {
            seen.Add(new Row()); // adds seen
        };
    }
}

public static class Program
{
    private static Store s_store;
    private static Action s_action;

    public static Store Prepare()
    {
        s_action = Store.Capture(); // adds s_action
        s_action();
        s_store = new Store { Current = null }; // adds s_store
        s_store.Empty(new Row());
        s_store.Fill(true);
        s_store.FillEntries();
        s_store.FillLaterAsync().Wait();
        return s_store;
    }

    public static void Collect()
    {
        for (int i = 0; i < 4; i++)
        {
            Prepare();
            GC.Collect(1);
        }
    }

    private static void Main() => Collect();
}
