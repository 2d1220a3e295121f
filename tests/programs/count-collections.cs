// A start-up hook (DOTNET_STARTUP_HOOKS) that says at exit what a program asked of the collector.

internal static class StartupHook
{
    public static void Initialize()
    {
        AppDomain.CurrentDomain.ProcessExit += (_, _) =>
        {
            int young = GC.CollectionCount(0) - GC.CollectionCount(2);
            long peak = System.Diagnostics.Process.GetCurrentProcess().PeakWorkingSet64;
            Console.Error.WriteLine($$"""{"young": {{young}}, "peak_bytes": {{peak}}}""");
        };
    }

    private static void Main() => Console.Error.WriteLine("Name this in DOTNET_STARTUP_HOOKS.");
}
