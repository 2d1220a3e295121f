// An import keeps a preview after each large scan, so the scans' space cannot go back.
// excess: fragmentation
// says: Symptoms.Scans.Importer._previews keeps

using System.Runtime;

namespace Symptoms.Scans;

[Case("large-gaps")]
internal sealed class Importer : ICase
{
    private readonly List<byte[]> _previews = [];

    public void Handle(int request)
    {
        if (request != 5_000)
        {
            return;
        }
        Import();
        if (Program.IsFixed)
        {
            GCSettings.LargeObjectHeapCompactionMode = GCLargeObjectHeapCompactionMode.CompactOnce;
        }
        GC.Collect();
    }

    [System.Runtime.CompilerServices.MethodImpl(System.Runtime.CompilerServices.MethodImplOptions.NoInlining)]
    private void Import()
    {
        var scans = new byte[60][];
        for (int page = 0; page < scans.Length; page++)
        {
            Array.Fill(scans[page] = new byte[2_000_000], (byte)1);
            _previews.Add(scans[page][..90_000]);
        }
        GC.KeepAlive(scans);
    }
}
