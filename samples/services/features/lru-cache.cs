// healthy: a cache that starts to fill at 25% of the run, and evicts from 55%

namespace Services.Shipping;

internal sealed record Quote(int Route, byte[] Terms);

[Feature]
internal sealed class QuoteCache : IFeature
{
    private const int Capacity = 30_000;

    private readonly Dictionary<int, LinkedListNode<Quote>> _byRoute = [];
    private readonly LinkedList<Quote> _byUse = [];
    private readonly Random _random = new(1);

    public void Handle(int now)
    {
        if (now < 25 * Clock.Percent || now % 3 != 0)
        {
            return;
        }
        int route = _random.Next(5_000_000);
        if (_byRoute.TryGetValue(route, out var hit))
        {
            _byUse.Remove(hit);
            _byUse.AddLast(hit);
            return;
        }
        if (_byRoute.Count == Capacity)
        {
            _byRoute.Remove(_byUse.First.Value.Route);
            _byUse.RemoveFirst();
        }
        _byRoute[route] = _byUse.AddLast(new Quote(route, new byte[500]));
    }
}
