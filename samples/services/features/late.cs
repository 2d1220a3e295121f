// leak: a campaign opens at 65% of the run, and its coupons are never dropped
// holder: Services.Marketing.Campaign._issued

namespace Services.Marketing;

internal sealed record Coupon(int Id, byte[] Barcode);

[Feature]
internal sealed class Campaign : IFeature
{
    private readonly Dictionary<int, Coupon> _issued = [];

    public void Handle(int now)
    {
        if (now >= 65 * Clock.Percent && now % 4 == 0)
        {
            _issued[now] = new Coupon(now, new byte[400]);
        }
    }
}
