// A token source is linked to the client's lifetime for each call, and never disposed.
// pattern: cancellation-registration
// field: Search.Client.IndexClient._lifetime
// allocated: Search.Client.PendingQuery (constructor)

using System.Text;

namespace Search.Client;

internal sealed class PendingQuery(string text)
{
    public readonly byte[] Request = Encoding.UTF8.GetBytes(text.PadRight(2000));
    public bool Abandoned;
}

internal sealed class IndexClient
{
    private readonly CancellationTokenSource _lifetime = new();

    public async Task<int> QueryAsync(string text, CancellationToken caller)
    {
#if FIXED
        using var linked = CancellationTokenSource.CreateLinkedTokenSource(_lifetime.Token, caller);
#else
        var linked = CancellationTokenSource.CreateLinkedTokenSource(_lifetime.Token, caller);
#endif
        var query = new PendingQuery(text);
        linked.Token.Register(() => query.Abandoned = true);

        using var reply = new StreamReader(new MemoryStream(query.Request));
        return (await reply.ReadToEndAsync(linked.Token)).Trim().Length;
    }

    public void Close() => _lifetime.Cancel();
}

internal static class Program
{
    private static async Task Main()
    {
        var client = new IndexClient();
        long hits = 0;
        for (int number = 0; number < 40_000; number++)
        {
            using var caller = new CancellationTokenSource();
            hits += await client.QueryAsync($"title:report-{number}", caller.Token);
        }
        client.Close();
        Console.WriteLine($"Found {hits} hits.");
    }
}
