// leak: a hand-made doubly linked list, with a head and a tail, gains nodes at its tail
// holder: Services.Orders.ChangeLog._head

namespace Services.Orders;

internal sealed class Change
{
    public Change Previous;
    public Change Next;
    public byte[] Patch;
}

[Feature]
internal sealed class ChangeLog : IFeature
{
    private Change _head;
    private Change _tail;

    public void Handle(int now)
    {
        if (now % 6 != 0)
        {
            return;
        }
        var change = new Change { Previous = _tail, Patch = new byte[160] };
        if (_tail is null)
        {
            _head = change;
        }
        else
        {
            _tail.Next = change;
        }
        _tail = change;
    }
}
