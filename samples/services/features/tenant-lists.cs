// leak: each of a fixed set of 50 tenants has a list that grows
// holder: Services.Billing.Tenant._charges

namespace Services.Billing;

internal sealed record Charge(int Time, string Reason);

internal sealed class Tenant
{
    private readonly List<Charge> _charges = [];

    public void Bill(Charge charge) => _charges.Add(charge);
}

[Feature]
internal sealed class UsageMeter : IFeature
{
    private readonly Dictionary<int, Tenant> _tenants = Enumerable.Range(0, 50).ToDictionary(id => id, _ => new Tenant());
    private readonly Random _random = new(7);

    public void Handle(int now)
    {
        if (now % 5 == 0)
        {
            _tenants[_random.Next(_tenants.Count)].Bill(new Charge(now, $"request {now,-60}"));
        }
    }
}
