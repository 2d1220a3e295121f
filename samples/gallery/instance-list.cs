// An uploader moves a cursor past the readings that it has sent, and leaves them in its list.
// pattern: growing-collection
// field: Telemetry.Ingest.BatchUploader._readings
// allocated: Telemetry.Ingest.Program.Measure

namespace Telemetry.Ingest;

internal sealed record Reading(string Sensor, float[] Spectrum);

internal sealed class BatchUploader
{
    private const int BatchSize = 16;

    private readonly List<Reading> _readings = new();
    private int _sent;

    public long Uploaded { get; private set; }

    public void Add(Reading reading)
    {
        _readings.Add(reading);
        if (_readings.Count - _sent < BatchSize)
        {
            return;
        }

        foreach (var unsent in _readings.Skip(_sent))
        {
            Uploaded += unsent.Sensor.Length + unsent.Spectrum.Length * sizeof(float);
        }
#if FIXED
        _readings.Clear();
#endif
        _sent = _readings.Count;
    }
}

internal static class Program
{
    private static Reading Measure(int tick)
    {
        var raw = new float[4096];
        Array.Fill(raw, tick % 100);
        var spectrum = new float[raw.Length / 8];
        for (int bin = 0; bin < spectrum.Length; bin++)
        {
            spectrum[bin] = (raw[bin * 8] + raw[bin * 8 + 7]) / 2;
        }
        return new Reading($"turbine-{tick % 12}", spectrum);
    }

    private static void Main()
    {
        var uploader = new BatchUploader();
        for (int tick = 0; tick < 40_000; tick++)
        {
            uploader.Add(Measure(tick));
        }
        Console.WriteLine($"Uploaded {uploader.Uploaded} bytes.");
    }
}
