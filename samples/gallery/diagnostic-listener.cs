// Each transfer has a DiagnosticListener. The runtime lists it, with its subscribers, until it is
// disposed.
// pattern: undisposed-telemetry
// type: Sync.Transfers.TransferLog
// allocated: Sync.Transfers.TransferLog (constructor)

using System.Diagnostics;

namespace Sync.Transfers;

internal sealed class TransferLog : IObserver<KeyValuePair<string, object>>
{
    private readonly long[] _blockSizes = new long[500];
    private int _blocks;

    public long Total => _blockSizes.Sum();

    public void OnNext(KeyValuePair<string, object> value) =>
        _blockSizes[_blocks++] = (int)value.Value;

    public void OnCompleted() { }

    public void OnError(Exception error) { }
}

internal static class Program
{
    private static long Transfer()
    {
        var log = new TransferLog();
        var events = new DiagnosticListener("Sync.Transfers");
        events.Subscribe(log);
        for (int block = 0; block < 12; block++)
        {
            var bytes = new byte[10_000];
            Array.Fill(bytes, (byte)block);
            events.Write("block", bytes.AsSpan().Count((byte)block));
        }
#if FIXED
        events.Dispose();
#endif
        return log.Total;
    }

    private static void Main()
    {
        long bytes = 0;
        for (int file = 0; file < 6000; file++)
        {
            bytes += Transfer();
        }
        Console.WriteLine($"Transferred {bytes} bytes.");
    }
}
