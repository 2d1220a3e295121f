// healthy: each of 50 tenants keeps its last 600 lines; the quietest has them at 55% of the run

namespace Services.Logging;

internal sealed class TenantLog
{
    private readonly Queue<string> _lines = [];

    public void Write(string line)
    {
        if (_lines.Count == 600)
        {
            _lines.Dequeue();
        }
        _lines.Enqueue(line);
    }
}

[Feature]
internal sealed class TenantLogs : IFeature
{
    private readonly TenantLog[] _logs = [.. Enumerable.Range(0, 50).Select(_ => new TenantLog())];
    private readonly Random _random = new(4);

    public void Handle(int now)
    {
        if (_random.NextDouble() < 0.37)
        {
            int tenant = (int)(_logs.Length * Math.Pow(_random.NextDouble(), 2));
            _logs[tenant].Write($"request {now,-230}");
        }
    }
}
