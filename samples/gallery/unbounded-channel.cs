// A producer writes to an unbounded channel faster than the consumer reads from it.
// pattern: growing-collection
// field: Traffic.Cameras.PreviewFeed._frames
// allocated: Traffic.Cameras.Program.Shrink

using System.Threading.Channels;

namespace Traffic.Cameras;

internal sealed record Preview(int Sequence, byte[] Pixels);

internal sealed class PreviewFeed
{
#if FIXED
    private readonly Channel<Preview> _frames = Channel.CreateBounded<Preview>(
        new BoundedChannelOptions(8) { FullMode = BoundedChannelFullMode.DropOldest });
#else
    private readonly Channel<Preview> _frames = Channel.CreateUnbounded<Preview>();
#endif

    public void Publish(Preview preview) => _frames.Writer.TryWrite(preview);

    public async Task DisplayAsync(CancellationToken closing)
    {
        while (!closing.IsCancellationRequested)
        {
            _frames.Reader.TryRead(out _);
            await Task.Delay(16, CancellationToken.None);
        }
    }
}

internal static class Program
{
    private static Preview Shrink(int sequence, byte[] frame)
    {
        var pixels = new byte[frame.Length / 8];
        for (int index = 0; index < pixels.Length; index++)
        {
            pixels[index] = frame[index * 8];
        }
        return new Preview(sequence, pixels);
    }

    private static void Main()
    {
        var feed = new PreviewFeed();
        using var closing = new CancellationTokenSource();
        var display = feed.DisplayAsync(closing.Token);
        long brightness = 0;
        for (int sequence = 0; sequence < 20_000; sequence++)
        {
            var frame = new byte[240 * 135];
            Array.Fill(frame, (byte)sequence);
            var preview = Shrink(sequence, frame);
            brightness += preview.Pixels[0];
            feed.Publish(preview);
        }
        closing.Cancel();
        display.Wait();
        Console.WriteLine($"Total brightness {brightness}.");
    }
}
