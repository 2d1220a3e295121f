namespace Suite;

public static class Tariff
{
    public static event Action Changed;

    public static int CentsEach { get; private set; } = 250;

    public static void Set(int centsEach)
    {
        CentsEach = centsEach;
        Changed?.Invoke();
    }
}

// With LEAK=1 a basket stays subscribed to Tariff.Changed after it is disposed.
public sealed class Basket : IDisposable
{
    private static readonly bool s_leaks = Environment.GetEnvironmentVariable("LEAK") == "1";

    private readonly int[] _quantities = new int[800];

    public Basket() => Tariff.Changed += Reprice;

    public int Cents { get; private set; }

    public void Add(int product, int quantity)
    {
        _quantities[product] += quantity;
        Reprice();
    }

    public void Dispose()
    {
        if (!s_leaks)
        {
            Tariff.Changed -= Reprice;
        }
    }

    private void Reprice() => Cents = _quantities.Sum() * Tariff.CentsEach;
}
