// Builds a large old heap, leaks a little into it, and times the gen1 collection that follows.
//
//   large-heap SHAPE OBJECTS COLLECTIONS idle|busy
//
// That collection is number COLLECTIONS + 1, so that every tool can be told to fire on it. A busy
// program then allocates, and writes all over the old heap. It prints one line of NAME=NUMBER. Then
// it answers each of these commands with another, until its standard input ends:
//
//   collect   leak and collect again
//   busy      allocate and write again
//   clone     time a bare clone of the process
//   watch     begin to look for stalls
//   stalls    end that, and tell the longest one and their sum
//
// framework: aspnetcore

using System.Diagnostics;
using System.Net;
using System.Net.Http;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Microsoft.AspNetCore.Builder;
using Microsoft.AspNetCore.Hosting;
using Microsoft.Extensions.DependencyInjection;
using Microsoft.Extensions.Logging;

namespace Bench;

internal abstract class Shape
{
    public static Shape Build(string name, int objects) => name switch
    {
        "orders" => new Orders(objects),
        "list" => new Chain(objects),
        "lru" => new Lru(objects),
        "array" => new WideArray(objects),
        "types" => new ManyTypes(objects),
        "threads" => new ManyThreads(objects),
        "service" => new Service(objects),
        _ => throw new ArgumentException($"no shape is called {name}"),
    };

    /// Writes a number to every part of the heap, and makes no reference.
    public abstract void Touch();
}

/// A service's heap: five objects and eight references an order, three of them to shared objects.
internal sealed class Orders : Shape
{
    private sealed class Customer
    {
        public long Balance;
    }

    private sealed class Product
    {
        public long Price;
    }

    private sealed class Line
    {
        public Product Product;
    }

    private sealed class Order
    {
        public string Number;
        public Customer Customer;
        public Line[] Lines;
        public long Views;
    }

    private readonly Dictionary<int, Order> _orders;

    public Orders(int objects)
    {
        var random = new Random(1);
        int shared = objects / 200 + 1;
        var customers = Enumerable.Range(0, shared).Select(_ => new Customer()).ToArray();
        var products = Enumerable.Range(0, shared).Select(_ => new Product()).ToArray();
        Line AnyLine() => new() { Product = products[random.Next(shared)] };

        int count = (objects - 2 * shared) / 5;
        _orders = new(count);
        for (int key = 0; key < count; key++)
        {
            _orders[key] = new Order
            {
                Number = key.ToString(),
                Customer = customers[random.Next(shared)],
                Lines = [AnyLine(), AnyLine()],
            };
        }
    }

    public override void Touch()
    {
        foreach (Order order in _orders.Values)
        {
            order.Views++;
        }
    }
}

internal class Node
{
    public Node Next;
    public long Views;
}

/// One singly linked list.
internal sealed class Chain : Shape
{
    private readonly Node _head;

    public Chain(int objects)
    {
        for (int i = 0; i < objects; i++)
        {
            _head = new Node { Next = _head };
        }
    }

    public override void Touch()
    {
        for (Node node = _head; node != null; node = node.Next)
        {
            node.Views++;
        }
    }
}

/// A doubly linked list in an order unrelated to memory, and a table that points at every node.
internal sealed class Lru : Shape
{
    private readonly LinkedList<Node> _byAge = new();
    private readonly Dictionary<int, LinkedListNode<Node>> _byKey;

    public Lru(int objects)
    {
        int count = objects / 2;
        _byKey = new(count);
        for (int key = 0; key < count; key++)
        {
            _byKey[key] = new(new Node());
        }
        int[] keys = [.. _byKey.Keys];
        new Random(1).Shuffle(keys);
        foreach (int key in keys)
        {
            _byAge.AddLast(_byKey[key]);
        }
    }

    public override void Touch()
    {
        foreach (var entry in _byKey.Values)
        {
            entry.Value.Views++;
        }
    }
}

/// One array with five references to each object.
internal sealed class WideArray : Shape
{
    private readonly Node[] _slots;

    public WideArray(int objects)
    {
        _slots = new Node[5L * objects];
        for (int i = 0; i < _slots.Length; i++)
        {
            _slots[i] = i < objects ? new Node() : _slots[i - objects];
        }
    }

    public override void Touch()
    {
        foreach (Node node in _slots.AsSpan(0, _slots.Length / 5))
        {
            node.Views++;
        }
    }
}

/// An array of objects of 100,000 types.
internal sealed class ManyTypes : Shape
{
    private const int TypeCount = 100_000;

    private sealed class Pair<TFirst, TSecond> : Node;

    private readonly Node[] _nodes;

    public ManyTypes(int objects)
    {
        var types = new List<Type> { typeof(string), typeof(Node), typeof(Version) };
        while (types.Count < TypeCount)
        {
            Type[] parts = [.. types.Take((int)Math.Sqrt(TypeCount) + 1)];
            Type pair = typeof(Pair<,>);
            types = [.. parts.SelectMany(a => parts.Select(b => pair.MakeGenericType(a, b)))];
        }
        _nodes = new Node[objects];
        for (int i = 0; i < objects; i++)
        {
            _nodes[i] = (Node)RuntimeHelpers.GetUninitializedObject(types[i % TypeCount]);
            _nodes[i].Next = _nodes[i / 2];
        }
    }

    public override void Touch()
    {
        foreach (Node node in _nodes)
        {
            node.Views++;
        }
    }
}

/// 1,000 waiting threads, each with one list in a local variable and one in a thread static.
internal sealed class ManyThreads : Shape
{
    private const int ThreadCount = 1_000;

    [ThreadStatic]
    private static Chain t_chain;

    private readonly List<WeakReference<Chain>> _chains = [];

    public ManyThreads(int objects)
    {
        using var built = new SemaphoreSlim(0);
        void Hold()
        {
            var local = new Chain(objects / ThreadCount / 2);
            t_chain = new Chain(objects / ThreadCount / 2);
            _chains.AddRange([new(local), new(t_chain)]);
            built.Release();
            Thread.Sleep(Timeout.Infinite);
            GC.KeepAlive(local);
        }
        for (int i = 0; i < ThreadCount; i++)
        {
            new Thread(Hold) { IsBackground = true }.Start();
            built.Wait();
        }
    }

    public override void Touch()
    {
        foreach (var weak in _chains)
        {
            weak.TryGetTarget(out Chain chain);
            chain.Touch();
        }
    }
}

/// An ASP.NET Core service that has answered requests, with the framework's classes and statics.
internal sealed class Service : Shape
{
    private sealed record Quote(int Number, string Text);

    private readonly WebApplication _application;
    private readonly Orders _orders;

    public Service(int objects)
    {
        _orders = new Orders(objects);
        // The service watches its content, which must not be the folder that captures go to.
        var options = new WebApplicationOptions { ContentRootPath = AppContext.BaseDirectory };
        var builder = WebApplication.CreateBuilder(options);
        builder.Logging.ClearProviders();
        builder.WebHost.ConfigureKestrel(kestrel => kestrel.Listen(IPAddress.Loopback, 0));
        builder.Services.AddControllersWithViews();
        _application = builder.Build();
        _application.MapControllers();
        _application.MapGet("/quote/{number}", (int number) => new Quote(number, "green tea"));
        _application.StartAsync().Wait();

        using var client = new HttpClient(new SocketsHttpHandler { UseProxy = false });
        for (int number = 0; number < 200; number++)
        {
            client.GetStringAsync($"{_application.Urls.Single()}/quote/{number}").Wait();
        }
    }

    public override void Touch() => _orders.Touch();
}

/// A struct rusage.
[StructLayout(LayoutKind.Explicit, Size = 144)]
internal struct Usage
{
    [FieldOffset(0)] private long _userSeconds;
    [FieldOffset(8)] private long _userMicroseconds;
    [FieldOffset(16)] private long _systemSeconds;
    [FieldOffset(24)] private long _systemMicroseconds;
    [FieldOffset(64)] public long Faults;

    public readonly double CpuSeconds =>
        _userSeconds + _systemSeconds + (_userMicroseconds + _systemMicroseconds) / 1e6;

    [DllImport("libc")]
    private static extern int getrusage(int who, out Usage usage);

    public static Usage Now()
    {
        getrusage(0, out Usage usage);
        return usage;
    }
}

/// The floor of a capture's pause: the kernel's copy of the page tables.
internal static class BareClone
{
    private const int StackBytes = 65_536;
    private const int SigKill = 9;
    private const int WaitForAnyKind = 0x40000000;

    // The child runs this function of libc, so no managed code.
    private static readonly nint s_pause =
        NativeLibrary.GetExport(NativeLibrary.GetMainProgramHandle(), "pause");
    private static readonly nint s_stack = Marshal.AllocHGlobal(StackBytes) + StackBytes;

    [DllImport("libc")]
    private static extern int clone(nint function, nint stack, int flags, nint argument);

    [DllImport("libc")]
    private static extern int kill(int pid, int signal);

    [DllImport("libc")]
    private static extern int wait4(int pid, out int status, int options, out Usage usage);

    public static (double Seconds, double ChildCpuSeconds) Time()
    {
        (nint function, nint stack) = (s_pause, s_stack);
        // Without a stack it fails at once, so this only binds the call.
        clone(function, 0, 0, 0);
        long start = Stopwatch.GetTimestamp();
        int pid = clone(function, stack, 0, 0);
        double seconds = Stopwatch.GetElapsedTime(start).TotalSeconds;
        if (pid <= 0)
        {
            throw new InvalidOperationException("clone was refused");
        }
        kill(pid, SigKill);
        wait4(pid, out _, WaitForAnyKind, out Usage usage);
        return (seconds, usage.CpuSeconds);
    }
}

/// A thread that wakes every millisecond, and so sees a pause that another process causes.
internal sealed class StallWatch
{
    // Shorter gaps may be the scheduler's.
    private const double LeastStallSeconds = 0.02;

    private readonly Thread _thread;
    private volatile bool _ending;
    private double _longest;
    private double _sum;

    public StallWatch()
    {
        long start = Stopwatch.GetTimestamp();
        _thread = new Thread(() => Watch(start)) { IsBackground = true };
        _thread.Start();
    }

    private void Watch(long last)
    {
        while (!_ending)
        {
            Thread.Sleep(1);
            long now = Stopwatch.GetTimestamp();
            double gap = Stopwatch.GetElapsedTime(last, now).TotalSeconds;
            _longest = Math.Max(_longest, gap);
            _sum += gap >= LeastStallSeconds ? gap : 0;
            last = now;
        }
    }

    public string End()
    {
        _ending = true;
        _thread.Join();
        return $"pause_seconds={_longest} stalled_seconds={Math.Max(_sum, _longest)}";
    }
}

internal sealed class Cache
{
    public byte[][] Leak;
}

internal static class Program
{
    private const int GarbageBytes = 256_000_000;
    private const int BlockBytes = 1_000;

    private static readonly Cache s_cache = new();
    private static readonly List<string> s_results = [];
    private static Shape s_shape;
    private static byte[] s_garbage;
    private static StallWatch s_watch;

    private static void Allocate()
    {
        for (int i = 0; i < GarbageBytes / BlockBytes; i++)
        {
            s_garbage = new byte[BlockBytes];
        }
    }

    private static void Measure(string name, Action work)
    {
        long faults = Usage.Now().Faults;
        long start = Stopwatch.GetTimestamp();
        work();
        double seconds = Stopwatch.GetElapsedTime(start).TotalSeconds;
        s_results.Add($"{name}_seconds={seconds} {name}_faults={Usage.Now().Faults - faults}");
    }

    private static void LeakAndCollect(Cache cache)
    {
        cache.Leak = [.. Enumerable.Range(0, 200).Select(_ => new byte[BlockBytes])];
        s_results.Add($"cpu_before_seconds={Usage.Now().CpuSeconds}");
        Measure("pause", () => GC.Collect(1));
    }

    private static void BeBusy()
    {
        Measure("allocate", Allocate);
        Measure("write", s_shape.Touch);
    }

    private static void Clone()
    {
        double cpu = Usage.Now().CpuSeconds;
        // An earlier clone has left the pages read-only, which makes them cheaper to copy.
        s_shape.Touch();
        var (seconds, childCpu) = BareClone.Time();
        cpu = Usage.Now().CpuSeconds - cpu + childCpu;
        s_results.Add($"clone_seconds={seconds} clone_cpu_seconds={cpu}");
    }

    private static void Obey(string command)
    {
        Action action = command switch
        {
            "collect" => () => LeakAndCollect(s_cache),
            "busy" => BeBusy,
            "clone" => Clone,
            "watch" => () => s_watch = new(),
            "stalls" => () => s_results.Add(s_watch.End()),
            _ => throw new ArgumentException($"no command is called {command}"),
        };
        action();
    }

    private static void Answer()
    {
        Console.WriteLine(string.Join(' ', s_results));
        s_results.Clear();
    }

    private static void Main(string[] args)
    {
        Cache cache = s_cache;
        int collections = int.Parse(args[2]);
        s_shape = Shape.Build(args[0], int.Parse(args[1]));
        // The full collection comes last, so that the runtime does not make the measured one full.
        GC.Collect(1);
        GC.Collect(1);
        GC.Collect();

        // So that neither compiling nor the first use of a page is measured later.
        s_shape.Touch();
        Allocate();
        while (GC.CollectionCount(0) < collections)
        {
            GC.Collect(0);
        }
        if (GC.CollectionCount(0) > collections)
        {
            throw new ArgumentException($"building took {GC.CollectionCount(0)} collections");
        }

        int fullCollections = GC.CollectionCount(2);
        LeakAndCollect(cache);
        if (GC.CollectionCount(2) != fullCollections)
        {
            throw new InvalidOperationException("the runtime made the measured collection full");
        }
        if (args[3] == "busy")
        {
            BeBusy();
        }
        Answer();
        while (Console.ReadLine() is string command)
        {
            Obey(command);
            Answer();
        }
    }
}
