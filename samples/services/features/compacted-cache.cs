// healthy: a MemoryCache that reaches its size limit at 40% of the run, and is compacted each time

using Microsoft.Extensions.Caching.Memory;

namespace Services.Pages;

[Feature]
internal sealed class FragmentCache : IFeature
{
    private const int Limit = 20_000;

    private readonly MemoryCache _cache = new(new MemoryCacheOptions { SizeLimit = Limit });

    public void Handle(int now)
    {
        if (now % 6 != 0)
        {
            return;
        }
        // Left to itself the cache compacts on the thread pool, whenever that has time.
        if (_cache.Count == Limit)
        {
            _cache.Compact(0.25);
        }
        _cache.Set($"fragment/{now}", new byte[700], new MemoryCacheEntryOptions { Size = 1 });
    }
}
