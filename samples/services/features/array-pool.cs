// healthy: buffers from the shared ArrayPool, ever more at once until 45% of the run

using System.Buffers;

namespace Services.Media;

[Feature]
internal sealed class Uploads : IFeature
{
    private readonly Stack<byte[]> _rented = [];

    public void Handle(int now)
    {
        if (now % 500 != 0)
        {
            return;
        }
        while (_rented.TryPop(out var buffer))
        {
            ArrayPool<byte>.Shared.Return(buffer);
        }
        int size = 16_000 << (now / 500 % 6);
        while (_rented.Count < 1 + Math.Min(now / (3 * Clock.Percent), 15))
        {
            _rented.Push(ArrayPool<byte>.Shared.Rent(size));
        }
    }
}
