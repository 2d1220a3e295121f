// During each outage, failed webhooks go to a queue that nothing drains. The queue is behind a
// property.
// pattern: growing-collection
// field: Hooks.Delivery.Dispatcher.Failed
// allocated: Hooks.Delivery.Program.Main

using System.Text;

namespace Hooks.Delivery;

internal sealed record Webhook(string Subscriber, byte[] Body);

internal sealed class Dispatcher
{
    public Queue<Webhook> Failed { get; } = new();

    public long Delivered { get; private set; }

    public void Dispatch(Webhook webhook, bool subscriberIsUp)
    {
        string signed = Convert.ToBase64String(webhook.Body);
        if (subscriberIsUp)
        {
            Delivered += signed.Length;
            return;
        }

        Failed.Enqueue(webhook);
#if FIXED
        if (Failed.Count > 20)
        {
            Failed.Dequeue();
        }
#endif
    }
}

internal static class Program
{
    private static void Main()
    {
        var dispatcher = new Dispatcher();
        for (int order = 0; order < 50_000; order++)
        {
            string json = $$"""{"order": {{order}}, "note": "{{new string('x', 2000)}}"}""";
            var webhook = new Webhook($"shop-{order % 7}", Encoding.UTF8.GetBytes(json));
            bool outage = order % 10_000 >= 8_500;
            dispatcher.Dispatch(webhook, !outage);
        }
        Console.WriteLine($"Delivered {dispatcher.Delivered} characters.");
    }
}
