// A thread waits in native code without telling the runtime, so each collection waits for it.
// cause: suspension
// says: waiting for threads to stop

using System.Runtime.InteropServices;

namespace Symptoms.Devices;

[Case("suspension")]
internal sealed class Poller : ICase
{
    public Poller() => new Thread(Poll) { IsBackground = true }.Start();

    public void Handle(int request)
    {
    }

    private static void Poll()
    {
        while (true)
        {
            _ = Program.IsFixed ? Sleep(30_000) : SleepUnannounced(30_000);
            Thread.Yield();
        }
    }

    [DllImport("libc", EntryPoint = "usleep")]
    private static extern int Sleep(uint microseconds);

    [DllImport("libc", EntryPoint = "usleep")]
    [SuppressGCTransition]
    private static extern int SleepUnannounced(uint microseconds);
}
