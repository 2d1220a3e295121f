// leak: a set of keys that gains 4 MB over the whole run
// holder: Services.Payments.ReplayGuard._nonces

namespace Services.Payments;

[Feature]
internal sealed class ReplayGuard : IFeature
{
    private readonly HashSet<string> _nonces = [];

    public void Handle(int now)
    {
        if (now % 10 == 0)
        {
            _nonces.Add($"nonce-{now:x40}");
        }
    }
}
