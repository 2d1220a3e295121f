// Each session starts a heartbeat timer. The timer queue keeps the session until that is disposed.
// pattern: undisposed-timer
// method: Fleet.Devices.DeviceSession.SendHeartbeat
// allocated: Fleet.Devices.DeviceSession (constructor)

using System.Text;

namespace Fleet.Devices;

internal sealed class DeviceSession : IDisposable
{
    private static readonly TimeSpan Interval = TimeSpan.FromMinutes(10);

    private readonly MemoryStream _outgoing = new(2048);
    private readonly Timer _heartbeat;

    public DeviceSession() => _heartbeat = new Timer(SendHeartbeat, null, Interval, Interval);

    public long Send(string command)
    {
        _outgoing.SetLength(0);
        _outgoing.Write(Encoding.ASCII.GetBytes(command.PadRight(1024)));
        return _outgoing.ToArray().Length;
    }

    public void Dispose()
    {
#if FIXED
        _heartbeat.Dispose();
#endif
        _outgoing.SetLength(0);
    }

    private void SendHeartbeat(object state) => Send("PING");
}

internal static class Program
{
    private static void Main()
    {
        long sent = 0;
        for (int device = 0; device < 40_000; device++)
        {
            using var session = new DeviceSession();
            for (int register = 0; register < 4; register++)
            {
                sent += session.Send($"READ {device}/{register}");
            }
        }
        Console.WriteLine($"Sent {sent} bytes.");
    }
}
