// An application that does what a test tells it. Each argument is a command, such as "collect 1",
// and "listen" takes further ones from stdin. It prints a line when it has done each.

using System.Diagnostics;
using System.Runtime;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Runtime.Loader;

namespace Subject;

internal sealed class Node(Node next, int weight)
{
    public readonly Node Next = next;
    public readonly byte[] Weight = new byte[weight];
}

internal record struct Inner(long Gap, object Leaf);

internal record struct Pair(object First, int Gap, Inner Inner, string Last);

[StructLayout(LayoutKind.Explicit)]
internal struct Sparse
{
    [FieldOffset(8)] public object Early;
    [FieldOffset(40)] public object Late;
}

[InlineArray(3)]
internal struct Triple
{
    private object _element;
}

internal class Base<T>
{
    public T Inherited;
    public long Gap;
}

internal sealed class Derived<T> : Base<T>
{
    public Triple Triple;
    public object Own;
}

// Loaded again in a collectible context.
public sealed class Plugin
{
    private static readonly List<Plugin> Instances = [new(), new()];
    private readonly object _state = new();

    public static object[] Create() =>
        [new Plugin(), new Plugin[2], new Blank(), new Derived<Pair>(), new Func<int>(Count)];

    private static int Count() => Instances.Count;

    private sealed class Blank;
}

internal static class Program
{
    private const int ExitStatus = 7;

    private static readonly byte[] Image = ReadOwnImage();
    private static readonly ConditionalWeakTable<object, object> Attached = new();
    private static readonly List<object> Kept = [];
    private static readonly List<byte[]> Ballast = [];
    private static Node s_leak;
    private static volatile bool s_calm;
    private static Thread s_worker;

    private static byte[] ReadOwnImage()
    {
        string path = typeof(Program).Assembly.Location;
        return path == "" ? null : File.ReadAllBytes(path);
    }

    private static Node MakeList(int count, int weight)
    {
        Node list = null;
        for (int i = 0; i < count; i++)
        {
            list = new Node(list, weight);
        }
        return list;
    }

    private static object[] LoadPlugin(AssemblyLoadContext context)
    {
        var type = context.LoadFromStream(new MemoryStream(Image)).GetType("Subject.Plugin");
        return (object[])type.GetMethod("Create").Invoke(null, null);
    }

    private static Pair MakePair(int i) =>
        new(i % 3 == 0 ? null : new object(), i, new Inner(i, i), i.ToString());

    private static void MakeShapes()
    {
        var derived = new Derived<Pair> { Inherited = MakePair(1), Own = "a frozen literal" };
        derived.Triple[0] = derived;
        derived.Triple[2] = typeof(Node);
        var shifted = Array.CreateInstance(typeof(string), [3], [5]);
        shifted.SetValue(new string('x', 3), 6);
        var pinned = GC.AllocateArray<object>(5, pinned: true);
        pinned[4] = derived;
        Attached.Add(derived, new Node(null, 1));
        Kept.AddRange([
            derived,
            shifted,
            pinned,
            MakePair(2),
            new Pair[0],
            Enumerable.Range(0, 5).Select(MakePair).ToArray(),
            Enumerable.Range(0, 3_000).Select(MakePair).ToArray(),
            new Sparse[] { new() { Early = 1 }, new() { Late = 2 }, new() { Early = 3, Late = 4 } },
            new Pair[,] { { MakePair(4), MakePair(5) }, { default, MakePair(7) } },
            new object[,,] { { { 1, null }, { "two", 3.0 } } },
            new int[3, 5],
            new byte[100_001],
            new string('y', 50_001),
            Enumerable.Range(0, 20).Select(length => new string('z', length)).ToList(),
            Enumerable.Range(0, 50).ToDictionary(i => i.ToString(), MakePair),
            GCHandle.Alloc(new byte[10], GCHandleType.Pinned),
            new WeakReference(derived),
            LoadPlugin(new AssemblyLoadContext("kept", isCollectible: true)),
        ]);
    }

    // Keeps one list in eight until it is old, so that background collections keep coming.
    private static void Churn()
    {
        var lists = new object[300];
        for (int round = 0; !s_calm; round++)
        {
            lists[round / 8 % lists.Length] = MakeList(10, 4_000);
        }
    }

    // Starts one background collection after another, allocates through each, and unloads so many
    // plug-ins in four rounds. The empty array takes long to mark, and adds nothing to a dump.
    private static void Overlap(int unloads)
    {
        Kept.Add(new object[10_000_000]);
        var plugins = new object[3];
        for (int round = 0; !s_calm; round++)
        {
            if (round % 4 < unloads)
            {
                var context = new AssemblyLoadContext("passing", isCollectible: true);
                plugins[round % plugins.Length] = LoadPlugin(context);
                context.Unload();
            }
            GC.Collect(2, GCCollectionMode.Forced, blocking: false);
            for (int list = 0; list < 200; list++)
            {
                Volatile.Write(ref s_leak, MakeList(10, 8_000));
            }
        }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static WeakReference DropPlugin()
    {
        var context = (AssemblyLoadContext)Kept[^2];
        Kept.RemoveRange(Kept.Count - 2, 2);
        context.Unload();
        return new WeakReference(context, trackResurrection: true);
    }

    private static void Unload()
    {
        for (var context = DropPlugin(); context.IsAlive;)
        {
            GC.Collect();
            GC.WaitForPendingFinalizers();
        }
    }

    private static int Spawn(int status)
    {
        using var child = Process.Start("/bin/sh", ["-c", $"exit {status}"]);
        child.WaitForExit();
        return child.ExitCode;
    }

    private static void StartWorker(Action work)
    {
        s_calm = false;
        s_worker = new Thread(() => work()) { IsBackground = true };
        s_worker.Start();
    }

    private static object Obey(string verb, int number)
    {
        switch (verb)
        {
            case "leak":
                s_leak = MakeList(2_000, 1_000);
                GC.Collect(number);
                return GC.CollectionCount(0);
            case "collect":
                GC.Collect(number);
                return GC.CollectionCount(0);
            case "shapes":
                MakeShapes();
                break;
            case "objects":
                Kept.Add(MakeList(number / 2, 0));
                break;
            case "ballast":
                Ballast.AddRange(Enumerable.Range(0, number).Select(_ => new byte[1_000_000]));
                goto case "dirty";
            case "dirty":
                Ballast.ForEach(block => Array.Fill(block, (byte)(block[0] + 1)));
                break;
            case "churn":
                StartWorker(Churn);
                break;
            case "overlap":
                StartWorker(() => Overlap(unloads: number));
                break;
            case "join":
                return s_worker.Join(number);
            case "calm":
                s_calm = true;
                s_worker.Join();
                break;
            case "load":
                var context = new AssemblyLoadContext("plugin", isCollectible: true);
                Kept.AddRange([context, LoadPlugin(context)]);
                break;
            case "unload":
                StartWorker(Unload);
                break;
            case "spawn":
                return Spawn(number);
            case "background":
                GC.Collect(2, GCCollectionMode.Forced, blocking: false);
                GC.Collect();
                return GC.GetGCMemoryInfo(GCKind.Background).Index > 0;
            case "server":
                return GCSettings.IsServerGC;
            case "trap":
                Kept.Add(PosixSignalRegistration.Create(PosixSignal.SIGTERM, signal =>
                {
                    signal.Cancel = true;
                    Environment.Exit(ExitStatus);
                }));
                break;
            case "exit":
                Environment.Exit(ExitStatus);
                break;
            default:
                throw new ArgumentException($"unknown command {verb}");
        }
        return "done";
    }

    private static void Run(string command)
    {
        if (command == "listen")
        {
            while (Console.ReadLine() is string line)
            {
                Run(line);
            }
            return;
        }
        string[] words = command.Split(' ');
        Console.WriteLine(Obey(words[0], words.Length > 1 ? int.Parse(words[1]) : 0));
    }

    private static int Main(string[] commands)
    {
        Array.ForEach(commands, Run);
        return ExitStatus;
    }
}
