// Each job asks the thread pool to watch a lasting event, and never takes that back.
// pattern: registered-wait
// method: Print.Spooling.PrintJob.Abort
// allocated: Print.Spooling.Program.Main

namespace Print.Spooling;

internal sealed class PrintJob(byte[] pages)
{
    private readonly byte[] _pages = pages;
    private volatile bool _aborted;

    public int Print(WaitHandle paperJam)
    {
        var watch = ThreadPool.RegisterWaitForSingleObject(paperJam, Abort, null, -1, true);
        int printed = _aborted ? 0 : _pages.Length;
#if FIXED
        watch.Unregister(null);
#endif
        return printed;
    }

    private void Abort(object state, bool timedOut) => _aborted = true;
}

internal static class Program
{
    private static void Main()
    {
        using var paperJam = new ManualResetEvent(false);
        long printed = 0;
        for (int job = 0; job < 1_200; job++)
        {
            var pages = new byte[60_000];
            for (int page = 0; page < 8; page++)
            {
                var raster = new byte[60_000];
                Array.Fill(raster, (byte)page);
                raster.AsSpan(0, 7_500).CopyTo(pages.AsSpan(page * 7_500));
            }
            printed += new PrintJob(pages).Print(paperJam);
        }
        Console.WriteLine($"Printed {printed} bytes.");
    }
}
