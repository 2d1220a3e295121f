// Holds an array in a local variable of a loop that never calls or waits. It says "done" first.

namespace Spinning;

internal static class Program
{
    private static volatile bool s_isSpinning;

    private static void Spin()
    {
        var samples = new long[1_000_000];
        for (int i = 0; ; i = (i + 1) % samples.Length)
        {
            samples[i]++;
            s_isSpinning = true;
        }
    }

    private static void Main()
    {
        new Thread(Spin) { IsBackground = true }.Start();
        SpinWait.SpinUntil(() => s_isSpinning);
        Console.WriteLine("done");
        Console.ReadLine();
    }
}
