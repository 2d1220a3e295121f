// Builds a heap with many kinds of type and root, and then obeys its standard input, line by line:
// "grow" adds 1,000 rows, "churn" causes collections of every kind. It answers each with "done".
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Traced;

class Row
{
    public byte[] Cells = new byte[100];
}

class Größe { }

class Shelf<T>
{
    public class Slot
    {
        public T Item;
    }
}

class Catalog
{
    class Page { }

    public readonly Dictionary<int, Row> Rows = new();
    readonly Page[] pages = { new(), new(), new() };
    readonly Shelf<Row>.Slot slot = new();
    readonly Größe[,] grid = { { new(), new() } };
    readonly byte[] large = new byte[200_000];
    readonly byte[] pinned = GC.AllocateArray<byte>(5_000, pinned: true);
}

class Key { }

class Attachment { }

class Handled { }

class Ballast
{
    public Ballast Next;
}

static class Program
{
    static Catalog s_catalog = new();
    static Key s_key = new();
    static ConditionalWeakTable<Key, Attachment> s_attachments = new();
    static Ballast s_ballast;
    static Task s_waiting;

    static async Task Wait(Task never) => await never;

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Build(int ballast)
    {
        s_attachments.Add(s_key, new Attachment());
        GCHandle.Alloc(new Handled());
        s_waiting = Wait(new TaskCompletionSource().Task);
        for (int i = 0; i < ballast; i++)
            s_ballast = new Ballast { Next = s_ballast };
    }

    static void Grow()
    {
        for (int i = 0; i < 1000; i++)
            s_catalog.Rows.Add(s_catalog.Rows.Count, new Row());
    }

    static void Churn()
    {
        for (int round = 0; round < 12; round++)
        {
            Grow();
            GC.Collect(round % 3, GCCollectionMode.Forced, blocking: round % 2 == 0);
        }
        GC.Collect();
    }

    static void Main(string[] arguments)
    {
        Build(arguments.Length > 0 ? int.Parse(arguments[0]) : 0);
        Grow();
        Console.WriteLine("done");
        while (Console.ReadLine() is string line)
        {
            (line == "grow" ? (Action)Grow : Churn)();
            Console.WriteLine("done");
        }
    }
}
