// healthy: reference data that is loaded again beside the copy in use, and then swapped in

namespace Services.Pricing;

[Feature]
internal sealed class PriceList : IFeature
{
    private const int Rows = 20_000;

    private Dictionary<string, decimal[]> _current;
    private Dictionary<string, decimal[]> _loading;

    public void Handle(int now)
    {
        int row = now % (18 * Clock.Percent);
        if (row < Rows)
        {
            _loading ??= [];
            _loading[$"article-{row}"] = new decimal[24];
        }
        else if (row == Rows)
        {
            (_current, _loading) = (_loading, null);
        }
    }
}
