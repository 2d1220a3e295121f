// leak: a call that fails stays in the table; 1 in 100 does, during short and irregular outages
// holder: Services.Stock.WarehouseClient._inFlight

namespace Services.Stock;

internal sealed record Reservation(int Id, byte[] Lines);

[Feature]
internal sealed class WarehouseClient : IFeature
{
    private readonly Dictionary<int, Reservation> _inFlight = [];
    private readonly Random _random = new(6);
    private int _outageStart = 4 * Clock.Percent;
    private int _outageLength = 200;

    public void Handle(int now)
    {
        _inFlight[now] = new Reservation(now, new byte[3_000]);
        if (!TrySend(now))
        {
            return;
        }
        _inFlight.Remove(now);
    }

    private bool TrySend(int now)
    {
        if (now == _outageStart + _outageLength)
        {
            _outageStart += _random.Next(3, 12) * Clock.Percent;
            _outageLength = _random.Next(100, 350);
        }
        return now < _outageStart;
    }
}
