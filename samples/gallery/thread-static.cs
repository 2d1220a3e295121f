// Worker threads collect trace spans in a [ThreadStatic] list, emptied only when a task fails.
// pattern: thread-local
// field: Observability.Tracing.Tracer.t_spans
// allocated: Observability.Tracing.Program.Work

namespace Observability.Tracing;

internal sealed record TraceSpan(string Operation, string Detail);

internal static class Tracer
{
    [ThreadStatic]
    private static List<TraceSpan> t_spans;

    public static void Note(string operation, string detail) =>
        (t_spans ??= new List<TraceSpan>()).Add(new TraceSpan(operation, detail));

    public static void EndTask(bool failed)
    {
        if (failed)
        {
            t_spans.ForEach(Console.Error.WriteLine);
            t_spans.Clear();
        }
#if FIXED
        t_spans.Clear();
#endif
    }
}

internal static class Program
{
    private static long s_characters;

    private static void Work()
    {
        for (int task = 0; task < 20_000; task++)
        {
            string page = $"page {task}".PadRight(4000, '.');
            Tracer.Note("fetch", page[..600]);
            string cleaned = page.Replace('.', ' ');
            Tracer.Note("clean", cleaned[..600]);
            Interlocked.Add(ref s_characters, cleaned.Length);
            Tracer.EndTask(failed: cleaned.Length == 0);
        }
    }

    private static void Main()
    {
        Thread[] workers = [new Thread(Work), new Thread(Work)];
        Array.ForEach(workers, worker => worker.Start());
        Array.ForEach(workers, worker => worker.Join());
        Console.WriteLine($"Cleaned {s_characters} characters.");
    }
}
