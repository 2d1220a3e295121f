// healthy: sessions come by day and end by night; the run ends on the fourth day at noon

namespace Services.Visitors;

internal sealed record Session(int Id, byte[] Basket);

[Feature]
internal sealed class SessionStore : IFeature
{
    private const int Day = Clock.End * 2 / 7;

    private readonly Dictionary<int, Session> _sessions = [];
    private readonly PriorityQueue<int, int> _byEnd = new();
    private readonly Random _random = new(3);

    public void Handle(int now)
    {
        double daylight = Math.Pow(Math.Sin(Math.PI * now / Day), 2);
        if (_random.NextDouble() < 0.1 + 0.9 * daylight)
        {
            _sessions[now] = new Session(now, new byte[1_500]);
            _byEnd.Enqueue(now, now + _random.Next(Day / 4));
        }
        while (_byEnd.TryPeek(out _, out int end) && end <= now)
        {
            _sessions.Remove(_byEnd.Dequeue());
        }
    }
}
