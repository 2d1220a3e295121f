// healthy: bursts of async calls, of varied size, that all complete

namespace Services.Partners;

[Feature]
internal sealed class PartnerClient : IFeature
{
    private const int Period = 14 * Clock.Percent;

    private static readonly int[] s_burstSizes = [6_000, 11_000, 8_000, 15_000, 7_000, 10_000, 13_000, 0];

    private readonly Queue<TaskCompletionSource> _awaitingReply = [];
    private long _uploaded;

    public void Handle(int now)
    {
        int phase = now % Period;
        if (phase < s_burstSizes[now / Period])
        {
            _ = UploadAsync(new byte[1_000]);
        }
        else if (phase > Period / 2 && _awaitingReply.TryDequeue(out var reply))
        {
            reply.SetResult();
        }
    }

    private async Task UploadAsync(byte[] body)
    {
        var reply = new TaskCompletionSource();
        _awaitingReply.Enqueue(reply);
        await reply.Task;
        _uploaded += body.Length;
    }
}
