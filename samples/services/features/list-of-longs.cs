// leak: a List<long> that always gains entries, and doubles for the last time at 58% of the run
// holder: Services.Metrics.Latencies._samples

namespace Services.Metrics;

[Feature]
internal sealed class Latencies : IFeature
{
    private readonly List<long> _samples = [];

    public void Handle(int now)
    {
        for (int stage = 1; stage <= 3; stage++)
        {
            _samples.Add(100 * stage + now % 97);
        }
    }
}
