// Makes garbage through a number of collections, and prints the mean time from one to the next.
//
//   many-collections COUNT

using System.Diagnostics;

namespace Bench;

internal static class Program
{
    private static byte[] s_garbage;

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
        AllocateThrough(count / 10);
        long start = Stopwatch.GetTimestamp();
        AllocateThrough(count);
        Console.WriteLine($"cycle_seconds={Stopwatch.GetElapsedTime(start).TotalSeconds / count}");
    }
}
