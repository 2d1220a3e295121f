namespace Services;

internal sealed record Product(int Id, string Name, string Description);

// About 20 MB of reference data, loaded at start-up.
internal sealed class Catalog
{
    private readonly Dictionary<int, Product> _products = Enumerable.Range(0, 50_000)
        .ToDictionary(id => id, id => new Product(id, $"product {id}", $"about {id,-120}"));

    public Product Find(int request) => _products[request % _products.Count];
}
