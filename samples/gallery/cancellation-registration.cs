// Each job registers with the worker's shutdown token and drops the registration.
// pattern: cancellation-registration
// field: Media.Transcoding.Worker._shutdown
// allocated: Media.Transcoding.TranscodeJob (constructor)

namespace Media.Transcoding;

internal sealed class TranscodeJob(int track)
{
    private readonly short[] _filterState = new short[1200];
    private volatile bool _aborted;

    public void Abort() => _aborted = true;

    public long Run()
    {
        long energy = 0;
        for (int packet = 0; packet < 4 && !_aborted; packet++)
        {
            var samples = new short[2400];
            Array.Fill(samples, (short)(track % 100 + _filterState[0]));
            Array.Copy(samples, _filterState, _filterState.Length);
            energy += samples[^1];
        }
        return energy;
    }
}

internal sealed class Worker
{
    private readonly CancellationTokenSource _shutdown = new();

    public long Process(TranscodeJob job)
    {
#if FIXED
        using var registration = _shutdown.Token.Register(job.Abort);
#else
        _shutdown.Token.Register(job.Abort);
#endif
        return job.Run();
    }

    public void Stop() => _shutdown.Cancel();
}

internal static class Program
{
    private static void Main()
    {
        var worker = new Worker();
        long energy = 0;
        for (int track = 0; track < 34_000; track++)
        {
            energy += worker.Process(new TranscodeJob(track));
        }
        worker.Stop();
        Console.WriteLine($"Total energy {energy}.");
    }
}
