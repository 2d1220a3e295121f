// Each page makes a file provider that watches for changes, and drops it. This one polls, so its
// timer keeps it, with all that waits for a change.
// pattern: file-watcher
// method: Wiki.Rendering.Page.Invalidate
// allocated: Wiki.Rendering.Page (constructor)
// framework: aspnetcore

using Microsoft.Extensions.FileProviders;

namespace Wiki.Rendering;

internal sealed class Page : IDisposable
{
    private readonly char[] _rendered = new char[4000];
    private readonly PhysicalFileProvider _templates = new(AppContext.BaseDirectory)
    {
        UsePollingFileWatcher = true,
        UseActivePolling = true,
    };

    public Page() => _templates.Watch("page.html").RegisterChangeCallback(Invalidate, null);

    public int Render(int visitor)
    {
        Array.Fill(_rendered, (char)('a' + visitor % 26));
        return new string(_rendered).Length;
    }

    public void Dispose()
    {
#if FIXED
        _templates.Dispose();
#endif
    }

    private void Invalidate(object state) => Array.Clear(_rendered);
}

internal static class Program
{
    private static void Main()
    {
        long characters = 0;
        for (int number = 0; number < 3000; number++)
        {
            using var page = new Page();
            for (int visitor = 0; visitor < 30; visitor++)
            {
                characters += page.Render(visitor);
            }
        }
        Console.WriteLine($"Rendered {characters} characters.");
    }
}
