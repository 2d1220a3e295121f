// One collection promotes 10 MB that is attached to keys which only finalizable garbage holds. The
// collector reaches those bytes in its second pass over dependent handles.
using System.Runtime.CompilerServices;

namespace Keys;

internal sealed class Owner
{
    public readonly object Key = new();

    ~Owner() => GC.KeepAlive(Key);
}

internal static class Program
{
    private static readonly ConditionalWeakTable<object, byte[]> s_table = new();

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void Abandon()
    {
        for (int i = 0; i < 1000; i++)
            s_table.Add(new Owner().Key, new byte[10_000]);
    }

    private static void Main()
    {
        GC.Collect();
        GC.Collect();
        Abandon();
        GC.Collect(0);
    }
}
