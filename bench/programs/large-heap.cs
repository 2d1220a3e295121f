// Builds a large old heap, leaks a little into it, and times the gen1 collection that follows.
//
//   large-heap SHAPE OBJECTS COLLECTIONS idle|busy
//
// That collection is number COLLECTIONS + 1, so that every tool can be told to fire on it. A busy
// program then allocates, and writes all over the old heap. It prints one line of NAME=NUMBER, and
// exits when its standard input ends.

using System.Diagnostics;
using System.Runtime.InteropServices;

namespace Bench;

internal abstract class Shape
{
    public static Shape Build(string name, int objects) => name switch
    {
        "orders" => new Orders(objects),
        "list" => new Chain(objects),
        "lru" => new Lru(objects),
        "array" => new WideArray(objects),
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

internal sealed class Node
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

internal static class Usage
{
    // The words of a struct rusage.
    private const int Words = 18;
    private const int MinorFaults = 8;

    [DllImport("libc")]
    private static extern int getrusage(int who, [Out] long[] usage);

    public static (double CpuSeconds, long Faults) Now()
    {
        var usage = new long[Words];
        getrusage(0, usage);
        return (usage[0] + usage[2] + (usage[1] + usage[3]) / 1e6, usage[MinorFaults]);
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

    private static void Main(string[] args)
    {
        Cache cache = s_cache;
        int collections = int.Parse(args[2]);
        s_shape = Shape.Build(args[0], int.Parse(args[1]));
        GC.Collect();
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

        cache.Leak = [.. Enumerable.Range(0, 200).Select(_ => new byte[BlockBytes])];
        s_results.Add($"cpu_before_seconds={Usage.Now().CpuSeconds}");
        Measure("pause", () => GC.Collect(1));
        if (args[3] == "busy")
        {
            Measure("allocate", Allocate);
            Measure("write", s_shape.Touch);
        }
        Console.WriteLine(string.Join(' ', s_results));
        Console.In.ReadToEnd();
    }
}
