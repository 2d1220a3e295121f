// Each ticket is hashed by its identity and then locked, which gives it a sync block.
// cause: sync-blocks
// says: sync blocks

namespace Symptoms.Tickets;

internal sealed class Ticket
{
    public int Shard;
}

[Case("sync-blocks")]
internal sealed class Desk : ICase
{
    private readonly Ticket[] _open = new Ticket[2_000];
    private readonly object _gate = new();
    private int _next;

    public void Handle(int request)
    {
        for (int i = 0; i < 60; i++)
        {
            var ticket = _open[_next++ % _open.Length] = new Ticket();
            int hash = ticket.GetHashCode();
            lock (Program.IsFixed ? _gate : ticket)
            {
                ticket.Shard = hash % 16;
            }
        }
    }
}
