// leak: each flush of a batch leaves one row in twelve behind, so the leak rides on a sawtooth
// holder: Services.Exports.RowExporter._pending

namespace Services.Exports;

internal sealed record Row(bool IsValid, byte[] Cells);

[Feature]
internal sealed class RowExporter : IFeature
{
    private readonly List<Row> _pending = [];

    public void Handle(int now)
    {
        _pending.Add(new Row(now % 12 != 0, new byte[400]));
        if (now % (7 * Clock.Percent) == 0)
        {
            _pending.RemoveAll(row => row.IsValid);
        }
    }
}
