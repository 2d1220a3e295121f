// healthy: a cache that never evicts, over 40,000 keys; it has 99% of them at 60% of the run

namespace Services.Geography;

[Feature]
internal sealed class PostcodeCache : IFeature
{
    private readonly Dictionary<int, string> _districts = [];
    private readonly Random _random = new(2);

    public void Handle(int now)
    {
        int postcode = _random.Next(40_000);
        if (!_districts.ContainsKey(postcode))
        {
            _districts[postcode] = $"district {postcode,-180}";
        }
    }
}
