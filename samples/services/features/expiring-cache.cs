// healthy: entries live for 30% of the run, and a sweep removes those that have expired

using System.Collections.Concurrent;

namespace Services.Identity;

internal sealed record Token(int ExpiresAt, byte[] Claims);

[Feature]
internal sealed class TokenCache : IFeature
{
    private readonly ConcurrentDictionary<string, Token> _tokens = [];

    public void Handle(int now)
    {
        if (now % 3 == 0)
        {
            _tokens[$"token-{now}"] = new Token(now + 30 * Clock.Percent, new byte[350]);
        }
        if (now % (2 * Clock.Percent) == 0)
        {
            foreach (var expired in _tokens.Where(entry => entry.Value.ExpiresAt <= now))
            {
                _tokens.TryRemove(expired);
            }
        }
    }
}
