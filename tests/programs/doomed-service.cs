// Leaks until it is killed, and says how many megabytes it has kept. Its argument is the time that
// it rests after each 100 KB, in milliseconds.

namespace Doomed;

internal static class Program
{
    private static readonly List<byte[]> s_receipts = [];
    private static byte[] s_reply;

    private static void Main(string[] words)
    {
        while (true)
        {
            for (int i = 0; i < 4; i++)
            {
                s_reply = new byte[50_000];
                s_receipts.Add(new byte[25_000]);
                Array.Fill(s_receipts[^1], (byte)1);
            }
            if (s_receipts.Count % 40 == 0)
            {
                Console.WriteLine($"kept {s_receipts.Count / 40}");
            }
            Thread.Sleep(int.Parse(words[0]));
        }
    }
}
