// A thread searches a large buffer in native code without telling the runtime, so each collection
// waits for it.
// cause: suspension
// says: waiting for threads to stop

using System.Runtime.InteropServices;

namespace Symptoms.Devices;

[Case("suspension")]
internal sealed unsafe class Poller : ICase
{
    private const nuint Size = 1_000_000_000;
    private readonly void* _frames = NativeMemory.AllocZeroed(Size);

    public Poller() => new Thread(Poll) { IsBackground = true }.Start();

    public void Handle(int request)
    {
    }

    private void Poll()
    {
        while ((Program.IsFixed ? Find(_frames, 1, Size) : FindUnannounced(_frames, 1, Size)) == null)
        {
            Thread.Sleep(10);
        }
    }

    [DllImport("libc", EntryPoint = "memchr")]
    private static extern void* Find(void* bytes, int value, nuint count);

    [DllImport("libc", EntryPoint = "memchr")]
    [SuppressGCTransition]
    private static extern void* FindUnannounced(void* bytes, int value, nuint count);
}
