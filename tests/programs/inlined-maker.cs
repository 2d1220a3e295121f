// Keeps objects that are made in a method which is inlined even while allocations are sampled.
// config: System.Runtime.TieredCompilation=false

using System.Runtime.CompilerServices;

namespace Inlined;

internal sealed class Parcel
{
    public Parcel Next;
    public decimal Weight, Length, Width, Height;
}

internal static class Program
{
    private static Parcel s_newest;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static Parcel Wrap(Parcel next)
    {
        var parcel = new Parcel();
        parcel.Next = next;
        return parcel;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void Fill()
    {
        for (int i = 0; i < 50_000; i++)
        {
            s_newest = Wrap(s_newest);
        }
    }

    private static void Main()
    {
        for (int round = 0; round < 3; round++)
        {
            Fill();
            GC.Collect(1);
        }
    }
}
