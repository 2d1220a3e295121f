// A million readings are stored as objects.
// excess: boxes
// says: Symptoms.Sensors.Readings._cells spends 24.0 MB on boxing 1,000,000 values

namespace Symptoms.Sensors;

[Case("boxes")]
internal sealed class Readings : ICase
{
    private readonly Array _cells = Program.IsFixed
        ? Enumerable.Range(0, 1_000_000).Select(number => (double)number).ToArray()
        : Enumerable.Range(0, 1_000_000).Select(number => (object)(double)number).ToArray();

    public void Handle(int request) => GC.KeepAlive(_cells);
}
