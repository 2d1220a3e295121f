// A table that was large once is emptied, and each customer has a roomy list with nothing in it.
// excess: spare-capacity
// says: Symptoms.Customers.Customer.Orders has 41.0 MB of spare capacity in 20,000 collections

namespace Symptoms.Customers;

internal sealed class Customer
{
    public readonly List<long> Orders = new(Program.IsFixed ? 0 : 256);
}

[Case("spare-capacity")]
internal sealed class Register : ICase
{
    private readonly Customer[] _customers = [.. Enumerable.Range(0, 20_000).Select(_ => new Customer())];
    private readonly Dictionary<long, long> _merged = new(700_000);

    public void Handle(int request)
    {
        for (long key = 0; request == 0 && key < 700_000; key++)
        {
            _merged[key] = key;
        }
        if (request == 1)
        {
            _merged.Clear();
        }
        if (request == 2 && Program.IsFixed)
        {
            _merged.TrimExcess();
        }
    }
}
