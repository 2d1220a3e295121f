// Does what the samplers should see, and prints the truth about it as a line of JSON. Each argument
// is a command, and `listen` reads more of them from stdin.
// include: samples/GenAware.cs

using System.Diagnostics;
using System.Reflection;
using System.Reflection.Emit;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using static System.Runtime.CompilerServices.MethodImplOptions;

namespace Sampled;

internal static class Program
{
    private static void Main(string[] commands)
    {
        foreach (string command in commands.SelectMany(c => c == "listen" ? Lines() : [c]))
        {
            Console.WriteLine(command switch
            {
                "random" => Sites.Mix(new Random(1)),
                "periodic" => Sites.Mix(null),
                "lockstep" => Sites.InLockstep(),
                "inline" => Inlined.Run(),
                "survive" => Sites.Survive(),
                "background" => Sites.DuringBackgroundCollections(),
                "burn" => Work.BurnBesideSleeper(),
                "crowd" => Crowd.WaitDeepDown(),
                "spin" => $"{Work.Burn(150)}",
                "collect" => Work.Collect(),
                "throw" => Failures.ThrowFew(),
                "throw-many" => Failures.ThrowMany(),
                "unload" => Failures.ThrowFromPlugins(),
                "shapes" => Shapes.ThrowFromEach(),
                "monitor" => Locks.OnMonitor(),
                "lock" => Locks.OnLock(),
                "named" => Selection.ByName(),
                "labels" => Selection.ByLabel(),
                "exits" => Selection.ExitWhileSelected(),
                "unstarted" => Selection.NameThreadsThatNeverStart(),
                "signals" => Native.SignalHandlers(),
                _ => throw new ArgumentException(command),
            });
        }
    }

    private static IEnumerable<string> Lines()
    {
        while (Console.ReadLine() is string line)
        {
            yield return line;
        }
    }

    public static Thread Start(string name, Action action)
    {
        var thread = new Thread(() => action()) { Name = name };
        thread.Start();
        return thread;
    }
}

internal static class Crowd
{
    private const int Threads = 1000;

    public static string WaitDeepDown()
    {
        using var arrived = new CountdownEvent(Threads);
        using var released = new ManualResetEvent(false);
        var threads = Enumerable.Range(0, Threads)
            .Select(i => Program.Start($"crowd-{i}", () => Descend(130, arrived, released))).ToList();
        arrived.Wait();
        Wait();
        released.Set();
        threads.ForEach(thread => thread.Join());
        return $"{Threads}";
    }

    [MethodImpl(NoInlining | NoOptimization)]
    private static void Wait() => Thread.Sleep(1000);

    [MethodImpl(NoInlining | NoOptimization)]
    private static void Descend(int depth, CountdownEvent arrived, WaitHandle released)
    {
        if (depth > 0)
        {
            Descend(depth - 1, arrived, released);
            return;
        }
        arrived.Signal();
        released.WaitOne();
    }
}

internal static unsafe class Native
{
    [DllImport("libc")]
    private static extern int clock_gettime(int clock, long* time);

    [DllImport("libc")]
    private static extern int sigaction(int signal, nint* action, nint* old);

    [DllImport("libc")]
    private static extern int dladdr(nint address, nint* info);

    public static long ThreadCpuNanoseconds()
    {
        const int ThreadClock = 3;
        long* time = stackalloc long[2];
        clock_gettime(ThreadClock, time);
        return time[0] * 1_000_000_000 + time[1];
    }

    // The file that has the handler of each signal.
    public static string SignalHandlers()
    {
        nint* action = stackalloc nint[32];
        nint* info = stackalloc nint[4];
        var handlers = new List<string>();
        for (int signal = 1; signal <= 64; signal++)
        {
            if (sigaction(signal, null, action) == 0 && dladdr(action[0], info) != 0)
            {
                handlers.Add($"\"{signal}\": \"{Marshal.PtrToStringUTF8(info[0])}\"");
            }
        }
        return $"{{{string.Join(", ", handlers)}}}";
    }
}

internal static class Sites
{
    private const int Header = 24;
    private static readonly List<byte[]> s_kept = new();
    private static byte[] s_last;

    [MethodImpl(NoInlining)]
    private static byte[] Small() => s_last = new byte[64 - Header];

    [MethodImpl(NoInlining)]
    private static byte[] Medium() => s_last = new byte[4096 - Header];

    [MethodImpl(NoInlining)]
    private static byte[] Large() => s_last = new byte[204_800 - Header];

    [MethodImpl(NoInlining)]
    private static byte[] Pinned() => s_last = GC.AllocateArray<byte>(204_800 - Header, true);

    [MethodImpl(NoInlining)]
    private static byte[] First() => s_last = new byte[60_000 - Header];

    [MethodImpl(NoInlining)]
    private static byte[] Second() => s_last = new byte[60_000 - Header];

    // The worst case for ticks: every second object crosses their distance.
    public static string InLockstep()
    {
        const int Count = 5000;
        for (int i = 0; i < Count; i++)
        {
            First();
            Second();
        }
        return $$"""{"First": {{Count * 60_000}}, "Second": {{Count * 60_000}}}""";
    }

    // Without a Random, the order repeats itself exactly.
    public static string Mix(Random random)
    {
        long small = 0, medium = 0, large = 0;
        for (int period = 0; period < 7200; period++)
        {
            for (int step = 0; step < 815; step++)
            {
                int place = random?.Next(815) ?? step;
                if (place < 800)
                {
                    small += Small().Length + Header;
                }
                else if (place < 812 + period % 2)
                {
                    medium += Medium().Length + Header;
                }
            }
            if ((random?.Next(4) ?? period % 4) == 0)
            {
                large += Large().Length + Header;
            }
        }
        return $$"""{"Small": {{small}}, "Medium": {{medium}}, "Large": {{large}}}""";
    }

    // For each site whose objects live on, their least and their greatest age at the end.
    public static string Survive()
    {
        static (int Before, int After) Keep(Func<byte[]> site)
        {
            int before = GC.CollectionCount(0);
            s_kept.AddRange(Enumerable.Range(0, 300).Select(_ => site()));
            return (before, GC.CollectionCount(0));
        }

        var old = Keep(Large);
        for (int i = 0; i < 20_000; i++)
        {
            Medium();
        }
        var young = Keep(Pinned);
        GC.Collect();
        GC.Collect();
        int end = GC.CollectionCount(0);
        string Ages((int Before, int After) made) => $"[{end - made.After}, {end - made.Before}]";
        return $$"""{"bytes": {{300 * 204_800}}, "Large": {{Ages(old)}}, "Pinned": {{Ages(young)}}}""";
    }

    public static string DuringBackgroundCollections()
    {
        const int Kept = 300;
        var slowToMark = new LinkedList<int>(Enumerable.Range(0, 500_000));
        var ring = new byte[2 * Kept][];
        int damaged = 0;
        for (int i = 0; i < 5 * ring.Length; i++)
        {
            if (i % 200 == 0)
            {
                GC.Collect(2, GCCollectionMode.Forced, blocking: false);
            }
            ref byte[] slot = ref ring[i % ring.Length];
            damaged += slot is null || slot[^1] == (byte)(i - ring.Length) ? 0 : 1;
            slot = i % 2 == 0 ? Large() : Pinned();
            slot[^1] = (byte)i;
        }
        s_kept.AddRange(ring);
        GC.Collect();
        GC.KeepAlive(slowToMark);
        long last = GC.GetGCMemoryInfo(GCKind.Background).Index;
        return $$"""{"kept": {{Kept * 204_800}}, "damaged": {{damaged}}, "background": {{last}}}""";
    }
}

// The compiler would inline all of these.
internal static class Inlined
{
    private static object s_last;

    private static void MakesArray() => s_last = new long[100];

    private static void MakesString(int length) => s_last = "x".PadRight(length);

    private static void MakesSlice(int[] whole) => s_last = whole.AsEnumerable().ToArray();

    private static void MakesField() => s_last = new MemoryStream(800);

    private static List<long> MakesResult() => new(100);

    private static void OnlyForwards() => MakesArray();

    private static KeyValuePair<int, object> OnlyMakesStruct() => new(1, MakesResult());

    private sealed class Holder<T>
    {
        public List<T> Items;

        public void MakesGenericField() => Items = new(100);
    }

    public static string Run()
    {
        int[] whole = new int[200];
        var holder = new Holder<long>();
        var random = new Random(1);
        for (int i = 0; i < 50_000; i++)
        {
            OnlyForwards();
            MakesString(random.Next(800));
            MakesSlice(whole);
            MakesField();
            s_last = OnlyMakesStruct().Value;
            holder.MakesGenericField();
        }
        return "{}";
    }
}

internal static class Work
{
    private static long s_sum;

    // By the thread's own clock, so that the machine's load changes nothing.
    [MethodImpl(NoInlining)]
    public static long Burn(int milliseconds)
    {
        long start = Native.ThreadCpuNanoseconds();
        while (Native.ThreadCpuNanoseconds() - start < milliseconds * 1_000_000L)
        {
            for (int i = 0; i < 20_000; i++)
            {
                s_sum = s_sum * 31 + i;
            }
        }
        return s_sum;
    }

    // The additions keep these from being tail calls, which leave no frame.
    [MethodImpl(NoInlining)]
    private static long Seventy() => Burn(350) + 1;

    [MethodImpl(NoInlining)]
    private static long Thirty() => Burn(150) + 1;

    [MethodImpl(NoInlining)]
    private static bool Sleeper(ManualResetEvent done) => !done.WaitOne();

    public static string BurnBesideSleeper()
    {
        var done = new ManualResetEvent(false);
        var sleeper = Program.Start("sleeper", () => Sleeper(done));
        var clock = Stopwatch.StartNew();
        for (int turn = 0; turn < 3; turn++)
        {
            Seventy();
            Thirty();
        }
        done.Set();
        sleeper.Join();
        return $$"""{"cpu": 1500000000, "wall": {{clock.Elapsed.Ticks * 100}}}""";
    }

    public static string Collect()
    {
        var slowToMark = new LinkedList<int>(Enumerable.Range(0, 500_000));
        TimeSpan start = Process.GetCurrentProcess().TotalProcessorTime, used;
        do
        {
            GC.Collect();
            used = Process.GetCurrentProcess().TotalProcessorTime - start;
        }
        while (used.TotalSeconds < 1);
        GC.KeepAlive(slowToMark);
        return $$"""{"cpu": {{used.Ticks * 100}}}""";
    }
}

internal sealed class Refused<T>(string message) : Exception(message);

internal static class Failures
{
    [MethodImpl(NoInlining)]
    public static void Fail(Exception failure)
    {
        try
        {
            throw failure;
        }
        catch (Exception caught) when (caught == failure)
        {
        }
    }

    [MethodImpl(NoInlining)]
    private static void Repeat(int count, Func<Exception> make)
    {
        for (int i = 0; i < count; i++)
        {
            Fail(make());
        }
    }

    public static string ThrowFew()
    {
        Repeat(300, () => new FormatException("card 4111-secret"));
        Repeat(100, () => new Refused<int>("x" + new string('€', 200)));
        return """{"System.FormatException": 300, "Sampled.Refused<T>": 100}""";
    }

    public static string ThrowMany()
    {
        Repeat(5000, () => new TimeoutException());
        return """{"System.TimeoutException": 5000}""";
    }

    // Plug-in N has the method PluginN.Run, which throws with the message N.
    [MethodImpl(NoInlining)]
    private static WeakReference RunPlugin(int number)
    {
        var name = new AssemblyName($"Plugin{number}");
        var assembly = AssemblyBuilder.DefineDynamicAssembly(name, AssemblyBuilderAccess.RunAndCollect);
        var type = assembly.DefineDynamicModule(name.Name).DefineType(name.Name, TypeAttributes.Public);
        var attributes = MethodAttributes.Public | MethodAttributes.Static;
        var code = type.DefineMethod("Run", attributes, null, [typeof(Exception)]).GetILGenerator();
        code.Emit(OpCodes.Ldarg_0);
        code.Emit(OpCodes.Throw);
        Type plugin = type.CreateType();
        try
        {
            plugin.GetMethod("Run").CreateDelegate<Action<Exception>>()(new IOException($"{number}"));
        }
        catch (IOException)
        {
        }
        return new WeakReference(plugin, trackResurrection: true);
    }

    public static string ThrowFromPlugins()
    {
        const int Count = 60;
        int unloaded = 0;
        for (int number = 0; number < Count; number++)
        {
            WeakReference plugin = RunPlugin(number);
            for (int i = 0; i < 4; i++)
            {
                GC.Collect();
                GC.WaitForPendingFinalizers();
            }
            unloaded += plugin.IsAlive ? 0 : 1;
        }
        return $$"""{"plugins": {{Count}}, "unloaded": {{unloaded}}}""";
    }
}

// Each throws with its kind as the message. Before tiered compilation, each has a frame.
internal static class Shapes
{
    private sealed class Box<TItem>
    {
        static Box() => Fail("static constructor");

        public Box() => Fail("constructor");

        public void Map<TResult>() => Fail("generic");
    }

    private static void Fail(string kind) => Failures.Fail(new IOException(kind));

    private static async Task LoadAsync()
    {
        await Task.Yield();
        Fail("async");
    }

    public static string ThrowFromEach()
    {
        static void Local() => Fail("local function");
        Action lambda = () => Fail("lambda");
        new Box<string>().Map<int>();
        lambda();
        Local();
        LoadAsync().Wait();
        return "{}";
    }
}

internal static class Locks
{
    public static string OnMonitor()
    {
        object gate = new();
        return Contend(() => Monitor.Enter(gate), () => Monitor.Exit(gate));
    }

    // By reflection, since .NET 8 has no such type.
    public static string OnLock()
    {
        Type type = Type.GetType("System.Threading.Lock", throwOnError: true);
        object gate = Activator.CreateInstance(type);
        Action Bind(string name) => type.GetMethod(name, []).CreateDelegate<Action>(gate);
        return Contend(Bind("Enter"), Bind("Exit"));
    }

    [MethodImpl(NoInlining)]
    private static long WaitForIt(Action enter)
    {
        var clock = Stopwatch.StartNew();
        enter();
        return clock.Elapsed.Ticks * 100;
    }

    // The true wait lies between what the owner and the waiter measure.
    private static string Contend(Action enter, Action exit)
    {
        long least = 0, most = 0;
        Program.Start("owner", () =>
        {
            for (int turn = 0; turn < 3; turn++)
            {
                enter();
                var waiter = Program.Start("waiter", () =>
                {
                    most += WaitForIt(enter);
                    exit();
                });
                SpinWait.SpinUntil(() => waiter.ThreadState == System.Threading.ThreadState.WaitSleepJoin);
                var clock = Stopwatch.StartNew();
                Thread.Sleep(200);
                least += clock.Elapsed.Ticks * 100;
                exit();
                waiter.Join();
            }
        }).Join();
        return $$"""{"waits": 3, "least": {{least}}, "most": {{most}}}""";
    }
}

internal static class Selection
{
    [MethodImpl(NoInlining | NoOptimization)]
    private static void Even() => Thread.Sleep(3);

    [MethodImpl(NoInlining | NoOptimization)]
    private static void Odd() => Thread.Sleep(3);

    [MethodImpl(NoInlining | NoOptimization)]
    private static void Unlabelled() => Thread.Sleep(3);

    private static string InThreads(Action<string> action, params string[] names)
    {
        var threads = names.Select(name => Program.Start(name, () => action(name))).ToList();
        threads.ForEach(thread => thread.Join());
        return "{}";
    }

    public static string ByName() => InThreads(_ => Thread.Sleep(1500), "worker-1", "bystander");

    public static string ByLabel() => InThreads(Serve, "a", "b", "c", "d");

    private static void Serve(string name)
    {
        for (int request = 0; request < 100; request++)
        {
            using (GenAware.Sampling.SelectThread($"{name}/Even/{request}"))
            {
                using (GenAware.Sampling.SelectThread($"{name}/Odd/{request}"))
                {
                    Odd();
                }
                Even();
            }
            Unlabelled();
        }
    }

    // The runtime gives the ids of threads that have ended to new ones.
    public static string ExitWhileSelected()
    {
        for (int turn = 0; turn < 40; turn++)
        {
            Program.Start("leaver", () =>
            {
                GenAware.Sampling.SelectThread("left");
                Thread.Sleep(10);
            }).Join();
            GC.Collect();
            GC.WaitForPendingFinalizers();
            Program.Start("successor", () => Thread.Sleep(10)).Join();
        }
        return "{}";
    }

    private static readonly List<Thread> s_unstarted = new();

    public static string NameThreadsThatNeverStart()
    {
        for (int i = 0; i < 9000; i++)
        {
            s_unstarted.Add(new Thread(() => { }) { Name = "never" });
        }
        return "{}";
    }
}
