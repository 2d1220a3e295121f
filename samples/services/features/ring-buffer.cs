// healthy: a preallocated ring whose slots are all in use at 55% of the run

namespace Services.Diagnostics;

internal sealed record Trace(int Time, string Text);

[Feature]
internal sealed class RecentTraces : IFeature
{
    private readonly Trace[] _ring = new Trace[33_000];

    public void Handle(int now)
    {
        if (now % 5 == 0)
        {
            _ring[now / 5 % _ring.Length] = new Trace(now, $"served {now,-200}");
        }
    }
}
