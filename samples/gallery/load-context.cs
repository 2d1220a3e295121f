// A host unloads each plug-in, but keeps one small object of a plug-in's type. That object keeps
// its loader alive, and with it all of the plug-in's statics.
// pattern: load-context
// field: Rules.Hosting.PluginHost._verdicts
// allocated: Rules.Hosting.FraudPlugin.Evaluate

using System.Runtime.Loader;

namespace Rules.Hosting;

// Stands for a plug-in's assembly: the host loads a new copy of this file's assembly each time.
public static class FraudPlugin
{
    private static readonly double[][] Weights = new double[20][];

    public static object Evaluate(int version)
    {
        for (int layer = 0; layer < Weights.Length; layer++)
        {
            Weights[layer] = new double[1000];
        }
        return new Verdict(version % 3 == 0);
    }

    private sealed class Verdict(bool suspicious)
    {
        public override string ToString() => suspicious ? "review" : "accept";
    }
}

internal sealed class PluginHost(byte[] image)
{
    private readonly List<object> _verdicts = new();

    public int Reviews => _verdicts.Count(verdict => verdict.ToString() == "review");

    public void RunPlugin(int version)
    {
        var context = new AssemblyLoadContext($"rules-v{version}", isCollectible: true);
        var assembly = context.LoadFromStream(new MemoryStream(image));
        var entry = assembly.GetType("Rules.Hosting.FraudPlugin").GetMethod("Evaluate");
        object verdict = entry.Invoke(null, [version]);
#if FIXED
        _verdicts.Add(verdict.ToString());
#else
        _verdicts.Add(verdict);
#endif
        context.Unload();
    }
}

internal static class Program
{
    private static void Main()
    {
        var host = new PluginHost(File.ReadAllBytes(typeof(Program).Assembly.Location));
        long logged = 0;
        for (int version = 0; version < 500; version++)
        {
            host.RunPlugin(version);
            for (int payment = 0; payment < 700; payment++)
            {
                logged += $"Payment {payment} under rules {version}".PadRight(1000).Length;
            }
        }
        Console.WriteLine($"Logged {logged} characters, {host.Reviews} reviews.");
    }
}
