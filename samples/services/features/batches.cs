// healthy: a batch that fills and is flushed, nine times

namespace Services.Analytics;

internal sealed record Click(int Time, string Page);

[Feature]
internal sealed class ClickWriter : IFeature
{
    private readonly List<Click> _batch = [];

    public void Handle(int now)
    {
        _batch.Add(new Click(now, $"/products/{now,-160}"));
        if (_batch.Count == 11 * Clock.Percent)
        {
            _batch.Clear();
        }
    }
}
