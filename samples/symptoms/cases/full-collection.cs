// A clean-up calls GC.Collect, which marks a large heap each time.
// cause: full-collection
// says: GC.Collect

namespace Symptoms.Reports;

[Case("full-collection")]
internal sealed class Archive : ICase
{
    private readonly int[][] _reports = [.. Enumerable.Range(0, 400_000).Select(_ => new int[2])];

    public void Handle(int request)
    {
        if (request % 2_000 == 0 && !Program.IsFixed)
        {
            GC.Collect();
        }
    }
}
