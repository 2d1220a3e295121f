// A consumer loop opens an ambient scope for each message and never closes it, so that each scope
// becomes the parent of the next.
// pattern: async-local
// field: Orders.Auditing.AuditScope.s_current
// allocated: Orders.Auditing.Program.Main

namespace Orders.Auditing;

internal sealed class AuditScope : IDisposable
{
    private static readonly AsyncLocal<AuditScope> s_current = new();

    private readonly AuditScope _parent = s_current.Value;
    private readonly string _summary;

    public AuditScope(string summary)
    {
        _summary = summary;
        s_current.Value = this;
    }

    public static string Summary => s_current.Value._summary;

    public void Dispose() => s_current.Value = _parent;
}

internal static class Program
{
    private static void Main()
    {
        long audited = 0;
        for (int order = 0; order < 36_000; order++)
        {
            string message = $"order {order}".PadRight(9000, '.');
#if FIXED
            using var scope = new AuditScope(message[..1000]);
#else
            _ = new AuditScope(message[..1000]);
#endif
            audited += AuditScope.Summary.Length;
        }
        Console.WriteLine($"Audited {audited} characters.");
    }
}
