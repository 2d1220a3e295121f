// Serves requests until its input ends. Its cache fills at once. With "leak" it also keeps 40 KB
// of each request, and with "quiet" it makes no garbage, and so has no collection of its own.

namespace Endless;

internal static class Program
{
    private static readonly List<byte[]> s_cache = [];
    private static readonly List<byte[]> s_receipts = [];
    private static byte[] s_reply;

    private static void Main(string[] words)
    {
        var input = new Thread(() => Console.In.ReadToEnd());
        input.Start();
        while (s_cache.Count < 100)
        {
            s_cache.Add(new byte[40_000]);
        }
        Console.WriteLine("ready");
        while (!input.Join(10))
        {
            if (words.Contains("leak"))
            {
                s_receipts.Add(new byte[40_000]);
            }
            for (int i = 0; i < 100 && !words.Contains("quiet"); i++)
            {
                s_reply = new byte[20_000];
            }
        }
    }
}
