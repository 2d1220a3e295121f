// A handler is "removed" with a second lambda, which is not equal to the first.
// pattern: event-subscription
// method: Backup.Transfer.Uploader.Upload
// allocated: Backup.Transfer.Manifest (constructor)

namespace Backup.Transfer;

internal static class Network
{
    public static event Action<bool> AvailabilityChanged;

    public static void Announce(bool available) => AvailabilityChanged?.Invoke(available);
}

internal sealed class Manifest
{
    public readonly long[] Checksums = new long[1280];
    public bool Paused;
}

internal sealed class Uploader
{
    public long Upload(byte[] file)
    {
        var manifest = new Manifest();
#if FIXED
        Action<bool> pause = available => manifest.Paused = !available;
        Network.AvailabilityChanged += pause;
#else
        Network.AvailabilityChanged += available => manifest.Paused = !available;
#endif
        for (int block = 0; block < manifest.Checksums.Length && !manifest.Paused; block++)
        {
            manifest.Checksums[block] = BitConverter.ToInt32(file, block * 64);
        }
#if FIXED
        Network.AvailabilityChanged -= pause;
#else
        Network.AvailabilityChanged -= available => manifest.Paused = !available;
#endif
        return manifest.Checksums.Sum();
    }
}

internal static class Program
{
    private static void Main()
    {
        var uploader = new Uploader();
        long checksum = 0;
        for (int number = 0; number < 8_000; number++)
        {
            var file = new byte[1280 * 64];
            Array.Fill(file, (byte)number);
            checksum ^= uploader.Upload(file) + number;
        }
        Network.Announce(false);
        Console.WriteLine($"Checksum {checksum}.");
    }
}
