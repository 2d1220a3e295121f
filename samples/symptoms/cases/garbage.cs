// A table is loaded at the start and then dropped, and nothing leads to a full collection.
// excess: garbage
// says: no full collection has freed

namespace Symptoms.Startup;

[Case("garbage")]
internal sealed class Migration : ICase
{
    private byte[][] _rows;

    public void Handle(int request)
    {
        if (request == 0)
        {
            _rows = [.. Enumerable.Range(0, 80_000).Select(_ => new byte[1_000])];
            GC.Collect();
        }
        if (request == 10_000)
        {
            _rows = null;
        }
        if (request == 10_001 && Program.IsFixed)
        {
            GC.Collect();
        }
    }
}
