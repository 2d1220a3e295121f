// Short-lived order tickets listen to a long-lived price feed, and stay on its list.
// pattern: event-subscription
// field: Exchange.Trading.PriceFeed.Halted
// allocated: Exchange.Trading.OrderTicket (constructor)

namespace Exchange.Trading;

internal sealed class PriceFeed
{
    public event EventHandler Halted;

    public void Halt() => Halted?.Invoke(this, EventArgs.Empty);

    public decimal[] OrderBook(int tick)
    {
        var levels = new decimal[1000];
        Array.Fill(levels, 100 + tick % 50);
        return levels;
    }
}

internal sealed class OrderTicket
{
    private readonly PriceFeed _feed;
    private readonly decimal[] _bestLevels;
    private bool _suspended;

    public OrderTicket(PriceFeed feed, int tick)
    {
        _feed = feed;
        _bestLevels = feed.OrderBook(tick)[..150];
        feed.Halted += Suspend;
    }

    public decimal Fill()
    {
#if FIXED
        _feed.Halted -= Suspend;
#endif
        return _suspended ? 0 : _bestLevels[0];
    }

    private void Suspend(object sender, EventArgs arguments) => _suspended = true;
}

internal static class Program
{
    private static void Main()
    {
        var feed = new PriceFeed();
        decimal turnover = 0;
        for (int tick = 0; tick < 40_000; tick++)
        {
            turnover += new OrderTicket(feed, tick).Fill();
        }
        feed.Halt();
        Console.WriteLine($"Turnover {turnover}.");
    }
}
