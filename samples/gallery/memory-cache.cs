// A MemoryCache has no size limit, and its keys seldom repeat.
// pattern: unbounded-cache
// type: Travel.Fares.FareTable
// allocated: Travel.Fares.FareService.Compute
// framework: aspnetcore

using Microsoft.Extensions.Caching.Memory;

namespace Travel.Fares;

internal sealed record FareTable(int[] CentsByDay);

internal sealed class FareService
{
#if FIXED
    private readonly MemoryCache _cache = new(new MemoryCacheOptions { SizeLimit = 64 });
#else
    private readonly MemoryCache _cache = new(new MemoryCacheOptions());
#endif

    public int Cheapest(int from, int to)
    {
        var table = _cache.GetOrCreate($"{from}-{to}", entry =>
        {
            entry.Size = 1;
            return Compute(from, to);
        });
        return table.CentsByDay.Min();
    }

    private static FareTable Compute(int from, int to)
    {
        var offers = new int[365 * 12];
        Array.Fill(offers, 5_000 + Math.Abs(from - to));
        return new FareTable(offers[..540]);
    }
}

internal static class Program
{
    private static void Main()
    {
        var fares = new FareService();
        var travellers = new Random(1);
        long cents = 0;
        for (int search = 0; search < 40_000; search++)
        {
            cents += fares.Cheapest(travellers.Next(900), travellers.Next(900));
        }
        Console.WriteLine($"Quoted {cents} cents.");
    }
}
