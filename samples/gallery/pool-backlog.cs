// Each alert starts a task that blocks, faster than the thread pool can run them.
// pattern: thread-pool-backlog
// method: Alerts.Paging.Notifier.Notify
// allocated: Alerts.Paging.Program.Main

namespace Alerts.Paging;

internal sealed class Notifier
{
    private int _inFlight;

    public void Notify(string text)
    {
#if FIXED
        if (Volatile.Read(ref _inFlight) >= 8)
        {
            return;
        }
#endif
        Interlocked.Increment(ref _inFlight);
        _ = Task.Run(() =>
        {
            Send(text);
            Interlocked.Decrement(ref _inFlight);
        });
    }

    private static void Send(string text) => Thread.Sleep(text.Length / 10);
}

internal static class Program
{
    private static void Main()
    {
        var notifier = new Notifier();
        long examined = 0;
        for (int alert = 0; alert < 36_000; alert++)
        {
            string log = $"alert {alert}".PadRight(9000, '.');
            notifier.Notify(log[..1000]);
            examined += log.Length;
        }
        Console.WriteLine($"Examined {examined} characters.");
    }
}
