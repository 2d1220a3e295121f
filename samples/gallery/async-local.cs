// A lease's timer is meant to last, but it is made during a request and captures that request's
// AsyncLocal values.
// pattern: captured-execution-context
// method: Tenancy.Leases.Lease.Expire
// allocated: Tenancy.Leases.Program.HandleAsync

using System.Text;

namespace Tenancy.Leases;

internal sealed record RequestContext(int Tenant, string Body)
{
    public static readonly AsyncLocal<RequestContext> Current = new();
}

internal sealed class Lease
{
    private readonly Timer _expiry;

    public Lease()
    {
#if FIXED
        using var withoutContext = ExecutionContext.SuppressFlow();
#endif
        _expiry = new Timer(Expire, null, TimeSpan.FromHours(1), Timeout.InfiniteTimeSpan);
    }

    private void Expire(object state) => _expiry.Dispose();
}

internal static class Program
{
    private static async Task<int> HandleAsync(int request)
    {
        RequestContext.Current.Value = new RequestContext(request / 4, new string('r', 10_000));
        await Task.Yield();

        bool tenantIsNew = request % 4 == 0;
        if (tenantIsNew)
        {
            _ = new Lease();
        }
        return Encoding.UTF8.GetBytes(RequestContext.Current.Value.Body).Length;
    }

    private static async Task Main()
    {
        long handled = 0;
        for (int request = 0; request < 26_000; request++)
        {
            handled += await HandleAsync(request);
        }
        Console.WriteLine($"Handled {handled} bytes.");
    }
}
