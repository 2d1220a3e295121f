// Keeps every invoice until the heap's limit ends it.

namespace Billing;

internal sealed class Invoice
{
    public byte[] Pdf = new byte[2000];
}

internal static class Archive
{
    private static readonly List<Invoice> s_invoices = [];

    private static void Main()
    {
        for (int i = 0; i < 200_000; i++)
        {
            s_invoices.Add(new Invoice());
        }
    }
}
