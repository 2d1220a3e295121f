// Each connection pins a small buffer that was made among the garbage of its handshake.
// excess: fragmentation
// says: on the pinned heap

using System.Runtime.InteropServices;

namespace Symptoms.Sockets;

[Case("pinned-gaps")]
internal sealed class Listener : ICase
{
    private readonly List<(byte[] Buffer, GCHandle Pin)> _connections = [];

    public void Handle(int request)
    {
        if (request % 2 == 0 && _connections.Count < 1_000)
        {
            byte[] buffer = GC.AllocateArray<byte>(500, pinned: Program.IsFixed);
            _connections.Add((buffer, Program.IsFixed ? default : GCHandle.Alloc(buffer, GCHandleType.Pinned)));
        }
    }
}
