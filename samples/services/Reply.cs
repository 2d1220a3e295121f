using System.Text;

namespace Services;

// The ordinary garbage of a request.
internal static class Reply
{
    public static List<byte[]> Render(Product product)
    {
        List<byte[]> parts = [Encoding.UTF8.GetBytes($"<h1>{product.Name}</h1><p>{product.Description}</p>")];
        for (int picture = 0; picture < 14; picture++)
        {
            parts.Add(new byte[8_000 + product.Id % 7 * 1_000]);
        }
        return parts;
    }
}
