// A scratch array goes back to the shared pool with a whole batch still in it.
// pattern: pooled-array
// type: Warehouse.Picking.PickLine
// allocated: Warehouse.Picking.Program.ReadOrder

using System.Buffers;

namespace Warehouse.Picking;

internal sealed record PickLine(int Aisle, string Label) : IComparable<PickLine>
{
    public int CompareTo(PickLine other) => Aisle.CompareTo(other.Aisle);
}

internal static class RoutePlanner
{
    public static int MiddleAisle(List<PickLine> lines)
    {
        var scratch = ArrayPool<PickLine>.Shared.Rent(lines.Count);
        lines.CopyTo(scratch);
        Array.Sort(scratch, 0, lines.Count);
        int aisle = scratch[lines.Count / 2].Aisle;
#if FIXED
        ArrayPool<PickLine>.Shared.Return(scratch, clearArray: true);
#else
        ArrayPool<PickLine>.Shared.Return(scratch);
#endif
        return aisle;
    }
}

internal static class Program
{
    private static List<PickLine> ReadOrder(int order)
    {
        bool wholesale = order % 2_500 == 2_499;
        int count = wholesale ? 2_000 : 30;
        var lines = new List<PickLine>(count);
        for (int line = 0; line < count; line++)
        {
            lines.Add(new PickLine((order + line * 7) % 90, $"Item {line}".PadRight(400)));
        }
        return lines;
    }

    private static void Main()
    {
        long aisles = 0;
        for (int order = 0; order < 31_000; order++)
        {
            aisles += RoutePlanner.MiddleAisle(ReadOrder(order));
        }
        Console.WriteLine($"Sum of middle aisles {aisles}.");
    }
}
