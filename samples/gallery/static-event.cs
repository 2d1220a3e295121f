// Every view subscribes to a static event, and none unsubscribes when it is closed.
// pattern: event-subscription
// field: Studio.Shell.Theme.Changed
// allocated: Studio.Shell.DocumentView (constructor)

namespace Studio.Shell;

internal static class Theme
{
    public static event Action<uint> Changed;

    public static void Apply(uint accent) => Changed?.Invoke(accent);
}

internal sealed class DocumentView : IDisposable
{
    private readonly uint[] _icon = new uint[24 * 24];

    public DocumentView() => Theme.Changed += OnThemeChanged;

    public int Paint()
    {
        var surface = new uint[96 * 48];
        _icon.CopyTo(surface, 0);
        return surface.AsSpan().Count(0u);
    }

    public void Dispose()
    {
#if FIXED
        Theme.Changed -= OnThemeChanged;
#endif
    }

    private void OnThemeChanged(uint accent) => _icon[0] = accent;
}

internal static class Program
{
    private static void Main()
    {
        long blank = 0;
        for (int opened = 0; opened < 36_000; opened++)
        {
            using var view = new DocumentView();
            if (opened % 5_000 == 0)
            {
                Theme.Apply(0xFF3366CC);
            }
            blank += view.Paint();
        }
        Console.WriteLine($"Painted {blank} blank pixels.");
    }
}
