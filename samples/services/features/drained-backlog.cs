// healthy: a consumer falls behind from 10% to 55% of the run, and has caught up at 85%

using System.Threading.Channels;

namespace Services.Mail;

internal sealed record Letter(int Id, byte[] Body);

[Feature]
internal sealed class Outbox : IFeature
{
    private readonly Channel<Letter> _unsent = Channel.CreateUnbounded<Letter>();

    public void Handle(int now)
    {
        if (now % 2 == 0)
        {
            _unsent.Writer.TryWrite(new Letter(now, new byte[600]));
        }
        int sentInTen = now / Clock.Percent is >= 10 and < 55 ? 3 : 8;
        if (now % 10 < sentInTen)
        {
            _unsent.Reader.TryRead(out _);
        }
    }
}
