// healthy: a pool that grows with the load, which peaks at 50% of the run

namespace Services.Storage;

internal sealed class Connection
{
    private readonly byte[] _buffer = new byte[4_000];
}

[Feature]
internal sealed class ConnectionPool : IFeature
{
    private readonly Stack<Connection> _idle = [];
    private readonly Queue<Connection> _busy = [];

    public void Handle(int now)
    {
        const int Peak = 50 * Clock.Percent;
        double load = now < Peak ? 4_000.0 * now / Peak : 2_500 + 1_500 * Math.Cos((now - Peak) / 9_000.0);
        _busy.Enqueue(_idle.TryPop(out var connection) ? connection : new Connection());
        while (_busy.Count > load)
        {
            _idle.Push(_busy.Dequeue());
        }
    }
}
