// Makes garbage through a number of collections, and prints the mean time from one to the next.
//
//   many-collections COUNT [ARRAYS]
//
// It first makes that many arrays, each so large that it has a region to itself where regions are
// 1 MiB. They are never written to, and so take no memory.

using System.Diagnostics;

namespace Bench;

internal static class Program
{
    private static byte[] s_garbage;
    private static byte[][] s_ballast;

    private static void AllocateThrough(int collections)
    {
        int last = GC.CollectionCount(0) + collections;
        while (GC.CollectionCount(0) < last)
        {
            s_garbage = new byte[8_000];
        }
    }

    private static void Main(string[] args)
    {
        int count = int.Parse(args[0]);
        int arrays = args.Length > 1 ? int.Parse(args[1]) : 0;
        s_ballast = [.. Enumerable.Range(0, arrays).Select(_ => GC.AllocateUninitializedArray<byte>(4_200_000))];
        AllocateThrough(count / 10);
        long start = Stopwatch.GetTimestamp();
        AllocateThrough(count);
        Console.WriteLine($"cycle_seconds={Stopwatch.GetElapsedTime(start).TotalSeconds / count}");
    }
}
