// A service whose trouble is no leak of objects: `dotnet symptoms.dll NAME [fixed]`.
// With a further argument `wait`, it ends by printing the runtime's own figures and waiting for a line.

using System.Reflection;
using System.Runtime.InteropServices;

namespace Symptoms;

internal interface ICase
{
    void Handle(int request);
}

[AttributeUsage(AttributeTargets.Class)]
internal sealed class CaseAttribute(string name) : Attribute
{
    public string Name => name;
}

internal static class Program
{
    public const int Requests = 100_000;

    private static ICase s_case;

    public static bool IsFixed { get; private set; }

    private static int Main(string[] arguments)
    {
        var known = typeof(Program).Assembly.GetTypes()
            .Where(type => type.IsDefined(typeof(CaseAttribute)))
            .ToDictionary(type => type.GetCustomAttribute<CaseAttribute>().Name);
        if (arguments.Length == 0 || !known.TryGetValue(arguments[0], out var chosen))
        {
            Console.Error.WriteLine($"name one of: {string.Join(' ', known.Keys.Order())}");
            return 2;
        }

        IsFixed = arguments.Contains("fixed");
        s_case = (ICase)Activator.CreateInstance(chosen);
        long sent = 0;
        for (int request = 0; request < Requests; request++)
        {
            s_case.Handle(request);
            sent += Render(request).Sum(part => part.Length);
        }
        Console.WriteLine($"served {Requests} requests, {sent} bytes");
        if (arguments.Contains("wait"))
        {
            PrintFigures();
            Console.ReadLine();
        }
        return 0;
    }

    // The ordinary garbage of a request.
    private static byte[][] Render(int request) =>
        [new byte[20_000 + request % 7 * 1_000], new byte[20_000], new byte[20_000]];

    private static unsafe void PrintFigures()
    {
        GC.Collect();
        var heap = GC.GetGCMemoryInfo();
        var native = mallinfo2();
        Console.WriteLine($"objects={heap.HeapSizeBytes - heap.FragmentedBytes} free={heap.FragmentedBytes} " +
            $"malloc-used={native.Figures[7] + native.Figures[4]} malloc-free={native.Figures[8]}");
    }

    private unsafe struct MallocInfo
    {
        public fixed long Figures[10];
    }

    [DllImport("libc")]
    private static extern MallocInfo mallinfo2();
}
