// leak: parcels grow old in a healthy queue, and one in eight is kept when it leaves
// holder: Services.Delivery.Courier._signedFor

namespace Services.Delivery;

internal sealed record Parcel(int Id, byte[] Label);

[Feature]
internal sealed class Courier : IFeature
{
    private readonly Queue<Parcel> _inTransit = [];
    private readonly List<Parcel> _signedFor = [];

    public void Handle(int now)
    {
        _inTransit.Enqueue(new Parcel(now, new byte[250]));
        if (_inTransit.Count <= 12 * Clock.Percent)
        {
            return;
        }
        var parcel = _inTransit.Dequeue();
        if (parcel.Id % 8 == 0)
        {
            _signedFor.Add(parcel);
        }
    }
}
