// A large table of weak references is pointed at each new frame, so every collection visits them all.
// cause: handles
// says: Symptoms.Views.Screen._observers has 150,0

namespace Symptoms.Views;

[Case("handles")]
internal sealed class Screen : ICase
{
    private readonly WeakReference<object>[] _observers =
        [.. Enumerable.Range(0, Program.IsFixed ? 1 : 150_000).Select(_ => new WeakReference<object>(null))];

    private object _frame;

    public void Handle(int request)
    {
        if (request % 200 == 0)
        {
            _frame = new object();
            Array.ForEach(_observers, observer => observer.SetTarget(_frame));
        }
    }
}
