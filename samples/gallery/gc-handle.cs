// A handle carries a managed object through a native callback, and is never freed.
// pattern: unfreed-handle
// type: Geo.Interop.SortRequest
// allocated: Geo.Interop.Program.Main

using System.Runtime.InteropServices;

namespace Geo.Interop;

internal sealed unsafe class SortRequest(double[] distances)
{
    private readonly double[] _distances = distances;

    public int Nearest()
    {
        int* candidates = stackalloc int[] { 0, 100, 200, 299 };
        var handle = GCHandle.Alloc(this);
        qsort_r(candidates, 4, sizeof(int), &Compare, GCHandle.ToIntPtr(handle));
#if FIXED
        handle.Free();
#endif
        return candidates[0];
    }

    [UnmanagedCallersOnly]
    private static int Compare(int* left, int* right, nint context)
    {
        var request = (SortRequest)GCHandle.FromIntPtr(context).Target;
        return request._distances[*left].CompareTo(request._distances[*right]);
    }

    [DllImport("libc")]
    private static extern void qsort_r(
        int* items,
        nuint count,
        nuint size,
        delegate* unmanaged<int*, int*, nint, int> compare,
        nint context);
}

internal static class Program
{
    private static void Main()
    {
        long total = 0;
        for (int position = 0; position < 36_000; position++)
        {
            var grid = new double[2400];
            for (int cell = 0; cell < 300; cell++)
            {
                grid[cell] = Math.Abs(cell - position % 300 + 0.25);
            }
            total += new SortRequest(grid[..300]).Nearest();
        }
        Console.WriteLine($"Sum of nearest depots {total}.");
    }
}
