// A static dictionary remembers each rendered invoice for a retry, and never forgets one.
// pattern: growing-collection
// field: Billing.Invoices.Outbox.AwaitingReceipt
// allocated: Billing.Invoices.Program.Render

using System.Text;

namespace Billing.Invoices;

internal sealed record RenderedInvoice(int Number, byte[] Document);

internal static class Outbox
{
    private static readonly Dictionary<int, RenderedInvoice> AwaitingReceipt = new();

    public static void Send(RenderedInvoice invoice) => AwaitingReceipt[invoice.Number] = invoice;

    public static int Acknowledge(int number)
    {
#if FIXED
        AwaitingReceipt.Remove(number, out var invoice);
#else
        AwaitingReceipt.TryGetValue(number, out var invoice);
#endif
        return invoice.Document.Length;
    }
}

internal static class Program
{
    private static RenderedInvoice Render(int number)
    {
        var text = new StringBuilder();
        for (int line = 1; line <= 40; line++)
        {
            string description = $"{line}. Consulting, order {number}";
            text.AppendLine(description.PadRight(56) + (line * 125).ToString().PadLeft(8));
        }
        return new RenderedInvoice(number, Encoding.UTF8.GetBytes(text.ToString()));
    }

    private static void Main()
    {
        long delivered = 0;
        for (int number = 0; number < 30_000; number++)
        {
            Outbox.Send(Render(number));
            delivered += Outbox.Acknowledge(number);
        }
        Console.WriteLine($"Delivered {delivered} bytes of invoices.");
    }
}
