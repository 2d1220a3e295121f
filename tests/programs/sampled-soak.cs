// Keeps the samplers busy, at a pace that leaves most of a core free, until its stdin ends. Each line
// that it reads is answered with the number of jobs done. With SOAK_MODE=stacks no two jobs have the
// same stack; otherwise each is a thread that does something for every sampler.
// include: samples/GenAware.cs

using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.Loader;
using static System.Runtime.CompilerServices.MethodImplOptions;

namespace SampledSoak;

public static class Program
{
    private const int PathBits = 24;
    private static readonly object s_gate = new();
    private static readonly byte[][] s_recent = new byte[500][];
    private static long s_jobs;
    private static volatile bool s_stopping;

    private static void Main()
    {
        bool stacks = Environment.GetEnvironmentVariable("SOAK_MODE") == "stacks";
        Action<long> job = stacks ? number => Left(number * 0x9E3779B1, PathBits) : StartThread;
        var threads = Enumerable.Range(0, stacks ? 100 : 4).Select(index => new Thread(() =>
        {
            while (!s_stopping)
            {
                job(Interlocked.Increment(ref s_jobs));
            }
        })
        { Name = $"driver-{index}" }).ToList();
        threads.ForEach(thread => thread.Start());
        while (Console.ReadLine() != null)
        {
            Console.WriteLine(Interlocked.Read(ref s_jobs));
        }
        s_stopping = true;
        threads.ForEach(thread => thread.Join());
    }

    // An odd multiplier permutes the low bits, and each of those chooses a frame.
    [MethodImpl(NoInlining)]
    private static long Left(long path, int bits) =>
        1 + (bits == 0 ? Leaf(path) : path % 2 == 0 ? Left(path / 2, bits - 1) : Right(path / 2, bits - 1));

    [MethodImpl(NoInlining)]
    private static long Right(long path, int bits) =>
        2 + (bits == 0 ? Leaf(path) : path % 2 == 0 ? Left(path / 2, bits - 1) : Right(path / 2, bits - 1));

    private static long Leaf(long number)
    {
        s_recent[number % s_recent.Length] = new byte[2000];
        Thread.Sleep(40);
        return number;
    }

    private static void StartThread(long number)
    {
        var thread = new Thread(() => Churn(number)) { Name = $"job-{number % 2}-{number}" };
        thread.Start();
        thread.Join();
    }

    private static void Churn(long number)
    {
        // Every third thread ends while it is selected.
        var selection = GenAware.Sampling.SelectThread($"request-{number}");
        for (int i = 0; i < 20; i++)
        {
            s_recent[(number * 20 + i) % s_recent.Length] = new byte[8000];
        }
        GC.KeepAlive(GC.AllocateArray<byte>(number % 8 == 0 ? 100_000 : 100, pinned: number % 16 < 8));
        lock (s_gate)
        {
            Fail(number);
            Thread.Sleep(3);
        }
        if (number % 3 != 0)
        {
            selection.Dispose();
        }
        if (number % 50 == 0)
        {
            RunAsPlugin(number);
            GC.Collect(2, GCCollectionMode.Forced, blocking: number % 100 == 0);
        }
        Thread.Sleep(20);
    }

    public static void Fail(long number)
    {
        try
        {
            throw new InvalidOperationException($"job {number}");
        }
        catch (InvalidOperationException)
        {
        }
    }

    private static void RunAsPlugin(long number)
    {
        var context = new AssemblyLoadContext(null, isCollectible: true);
        Assembly copy = context.LoadFromAssemblyPath(typeof(Program).Assembly.Location);
        copy.GetType(typeof(Program).FullName).GetMethod(nameof(Fail)).Invoke(null, [number]);
        context.Unload();
    }
}
