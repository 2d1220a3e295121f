// Each call awaits the connection's loss, to fail if it comes. On a healthy link it never does.
// pattern: pending-continuation
// field: Relay.Rpc.BrokerLink._disconnected
// allocated: Relay.Rpc.BrokerLink.SendAsync

using System.Text;

namespace Relay.Rpc;

internal sealed class Call(byte[] request)
{
    public byte[] Request => request;

    public TaskCompletionSource<string> Reply { get; } = new();
}

internal sealed class BrokerLink
{
    private readonly TaskCompletionSource _disconnected = new();

    public Task<string> SendAsync(string message)
    {
        var call = new Call(Encoding.UTF8.GetBytes(message));
        _ = FailOnDisconnectAsync(call);
        call.Reply.SetResult(Convert.ToHexString(call.Request));
        return call.Reply.Task;
    }

    public void Close() => _disconnected.SetResult();

    private async Task FailOnDisconnectAsync(Call call)
    {
#if FIXED
        await Task.WhenAny(_disconnected.Task, call.Reply.Task);
#else
        await _disconnected.Task;
#endif
        call.Reply.TrySetCanceled();
    }
}

internal static class Program
{
    private static async Task Main()
    {
        var link = new BrokerLink();
        long received = 0;
        for (int number = 0; number < 60_000; number++)
        {
            string reply = await link.SendAsync($"GET stock/{number}".PadRight(500));
            received += reply.ToLowerInvariant().Replace("20", "%20").ToCharArray().Length;
        }
        link.Close();
        Console.WriteLine($"Received {received} characters.");
    }
}
