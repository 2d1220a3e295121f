// For .NET 11 and later: methods that are compiled for runtime async, and suspended for good. Each
// keeps an array whose length tells it from the others.
// It collects once, and then waits for its input to end. Each local is used in a loop, as the compiler
// would else keep it on the evaluation stack, where it has no name.
namespace Waiting;

internal sealed class Mark;

internal sealed class Cart<T>
{
    public async Task Load<U>(U unused, Mark[] request)
    {
        await Program.Never;
        GC.KeepAlive((this, request));
    }
}

internal static class Program
{
    public static readonly Task Never = new TaskCompletionSource().Task;

    private static async Task<int> Read(int size)
    {
        var buffer = new Mark[size];
        for (int i = 0; i < size; i++)
            buffer[i] = null;
        await Never;
        return buffer.GetHashCode();
    }

    // Its continuation has the same layout as that of Read, and so the same class.
    private static async Task<int> Write(int size)
    {
        var output = new Mark[size];
        for (int i = 0; i < size; i++)
            output[i] = null;
        await Never;
        return output.GetHashCode();
    }

    private static async Task Serve(Task first, int size)
    {
        var early = new Mark[size];
        for (int i = 0; i < size; i++)
            early[i] = null;
        await first;
        GC.KeepAlive(early);
        var late = new Mark[size];
        for (int i = 0; i < size; i++)
            late[i] = null;
        await Read(1);
        GC.KeepAlive(late);
    }

    private static void Start()
    {
        for (int i = 0; i < 500; i++)
            _ = Read(1001);
        _ = Write(1002);
        _ = Serve(Never, 1003);
        _ = Serve(Task.CompletedTask, 1004);
        _ = new Cart<string>().Load("", new Mark[1005]);
        Func<Mark[], Task> lambda = async message =>
        {
            await Never;
            GC.KeepAlive(message);
        };
        _ = lambda(new Mark[1007]);
    }

    private static void Main()
    {
        Start();
        GC.Collect();
        Console.WriteLine("done");
        Console.In.ReadToEnd();
    }
}
