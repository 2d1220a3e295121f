// An editor's own linked list of revisions has no limit. The reference that crosses generations
// is a node's Next, but the field to change is the one that holds the list.
// pattern: growing-collection
// field: Scribe.Editing.History._oldest
// allocated: Scribe.Editing.Program.Main

namespace Scribe.Editing;

internal sealed class Revision(string text)
{
    public readonly string Text = text;
    public Revision Next;
}

internal sealed class History
{
    private Revision _oldest;
    private Revision _newest;
    private int _count;

    public string Current => _newest?.Text ?? new string(' ', 1200);

    public void Record(string text)
    {
        var revision = new Revision(text);
        if (_newest == null)
        {
            _oldest = revision;
        }
        else
        {
            _newest.Next = revision;
        }
        _newest = revision;
        _count++;
#if FIXED
        if (_count > 25)
        {
            var dropped = _oldest;
            _oldest = dropped.Next;
            dropped.Next = null;
            _count--;
        }
#endif
    }
}

internal static class Program
{
    private static void Main()
    {
        var history = new History();
        long markup = 0;
        for (int keystroke = 0; keystroke < 40_000; keystroke++)
        {
            int caret = keystroke % history.Current.Length;
            string typed = ((char)('a' + keystroke % 26)).ToString();
            history.Record(history.Current.Remove(caret, 1).Insert(caret, typed));

            string html = history.Current.Replace("a", "<b>a</b>").Replace("e", "<i>e</i>");
            markup += $"<p>{html}</p>".ToUpperInvariant().Length;
        }
        Console.WriteLine($"Rendered {markup} characters.");
    }
}
