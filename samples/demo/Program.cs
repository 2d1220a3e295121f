// A leak that is hard to see from outside. Each round builds a list of about 1 MB and drops it,
// except that every 1,000th list is stored in an old object. An ordinary collection promotes at
// most the list in progress; the ones after a leak promote the stored list as well.

using System;

namespace GenAwareDemo;

internal sealed class LongTermObject
{
    public ShortTermObject leak;
}

internal sealed class ShortTermObject
{
    public ShortTermObject prev;
    public byte[] weight;
}

internal static class Program
{
    private const int Rounds = 20_000;
    private const int NodesInList = 1_000;
    private const int BytesInNode = 1_000;
    private const int RoundsBetweenLeaks = 1_000;

    private static void Main()
    {
        var longTerm = new LongTermObject();

        // Surviving two full collections puts it in the oldest generation.
        GC.Collect();
        GC.Collect();

        for (int round = 1; round <= Rounds; round++)
        {
            var head = new ShortTermObject();
            for (int node = 0; node < NodesInList; node++)
            {
                head = new ShortTermObject { prev = head, weight = new byte[BytesInNode] };
            }

            if (round % RoundsBetweenLeaks == 0)
            {
                longTerm.leak = head;
            }
        }

        Console.WriteLine($"Built {Rounds} lists in {GC.CollectionCount(0)} collections.");
    }
}
