// Each export opens a log with a thread of its own, and never disposes it.
// part: stacks
// says: threads in Symptoms.Exports.ExportLog.Drain

namespace Symptoms.Exports;

internal sealed class ExportLog : IDisposable
{
    private readonly ManualResetEventSlim _closed = new();

    public ExportLog() => new Thread(Drain) { IsBackground = true }.Start();

    public void Dispose() => _closed.Set();

    private void Drain()
    {
        while (!_closed.Wait(TimeSpan.FromMinutes(1)))
        {
            Console.Error.Flush();
        }
    }
}

[Case("threads")]
internal sealed class Exporter : ICase
{
    public void Handle(int request)
    {
        if (request % 500 == 0)
        {
            var log = new ExportLog();
            if (Program.IsFixed)
            {
                log.Dispose();
            }
        }
    }
}
