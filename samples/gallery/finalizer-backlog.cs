// Scans are left to their finalizer, which is slower than the code that makes them.
// pattern: finalizer-backlog
// type: Imaging.Scanner.ScannedPage
// allocated: Imaging.Scanner.ScannedPage (constructor)

namespace Imaging.Scanner;

internal sealed class ScannedPage(byte[] raw) : IDisposable
{
    private readonly byte[] _thumbnail = raw[..(raw.Length / 8)];

    ~ScannedPage()
    {
        // Stands for a driver that is slow to release a page from another thread than its own.
        Thread.Sleep(1);
    }

    public int Darkness => _thumbnail[0];

    public void Dispose() => GC.SuppressFinalize(this);
}

internal static class Program
{
    private static void Main()
    {
        long darkness = 0;
        for (int number = 0; number < 28_000; number++)
        {
            var raw = new byte[24_000];
            Array.Fill(raw, (byte)number);
#if FIXED
            using var page = new ScannedPage(raw);
#else
            var page = new ScannedPage(raw);
#endif
            darkness += page.Darkness;
        }
        Console.WriteLine($"Total darkness {darkness}.");
    }
}
