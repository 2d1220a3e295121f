// Does a fixed amount of each thing that can be sampled, in methods of every generated form.

namespace Shop;

internal sealed class Cache<TRow>
{
    private readonly List<byte[]> _rows = new();

    public async Task Load<TKey>(int count)
    {
        await Task.Yield();
        for (int i = 0; i < count; i++)
            _rows.Add(new byte[4000]);
    }
}

internal static class Program
{
    private static readonly Cache<string> Rows = new();
    private static object _last;

    private static void Parse() => throw new FormatException("not a number");

    private static void Main()
    {
        Rows.Load<int>(5000).Wait();
        Action scratch = () =>
        {
            for (int i = 0; i < 2500; i++)
                _last = new byte[4000];
        };
        scratch();
        for (int i = 0; i < 20; i++)
        {
            try
            {
                Parse();
            }
            catch (FormatException)
            {
            }
        }
        GC.Collect();
    }
}
