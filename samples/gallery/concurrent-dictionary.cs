// Connections are filed under one spelling of their id and removed under another.
// pattern: growing-collection
// field: Chat.Gateway.ConnectionRegistry._byId
// allocated: Chat.Gateway.Connection (constructor)

using System.Collections.Concurrent;
using System.Text;

namespace Chat.Gateway;

internal sealed class Connection(string id)
{
    private readonly byte[] _receiveBuffer = new byte[2048];

    public string Id => id;

    public int Receive(string message)
    {
        int length = Encoding.UTF8.GetBytes(message, _receiveBuffer);
        return Encoding.UTF8.GetString(_receiveBuffer, 0, length).Trim().Length;
    }
}

internal sealed class ConnectionRegistry
{
#if FIXED
    private readonly ConcurrentDictionary<string, Connection> _byId =
        new(StringComparer.OrdinalIgnoreCase);
#else
    private readonly ConcurrentDictionary<string, Connection> _byId = new();
#endif

    public void Connected(Connection connection) => _byId[connection.Id] = connection;

    public void Disconnected(string idFromHeader) => _byId.TryRemove(idFromHeader, out _);
}

internal static class Program
{
    private static readonly ConnectionRegistry Registry = new();

    private static void Main()
    {
        long characters = 0;
        Parallel.For(0, 40_000, new ParallelOptions { MaxDegreeOfParallelism = 4 }, number =>
        {
            var connection = new Connection($"conn-{number:x8}");
            Registry.Connected(connection);
            for (int message = 0; message < 8; message++)
            {
                int received = connection.Receive($"message {message}".PadRight(500));
                Interlocked.Add(ref characters, received);
            }
            Registry.Disconnected(connection.Id.ToUpperInvariant());
        });
        Console.WriteLine($"Relayed {characters} characters.");
    }
}
