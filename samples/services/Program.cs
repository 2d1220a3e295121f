// A service's life in a few seconds: `dotnet services.dll NAME...` runs those features side by side.
// framework: aspnetcore

namespace Services;

internal static class Program
{
    private static Catalog s_catalog;
    private static IFeature[] s_features;

    private static int Main(string[] names)
    {
        var known = FeatureAttribute.FindAll();
        if (names.FirstOrDefault(name => !known.ContainsKey(name)) is string unknown)
        {
            Console.Error.WriteLine($"no feature is called '{unknown}'; there are: {string.Join(' ', known.Keys.Order())}");
            return 2;
        }

        s_catalog = new Catalog();
        s_features = [.. names.Select(name => (IFeature)Activator.CreateInstance(known[name]))];
        long sent = 0;
        for (int now = 0; now < Clock.End; now++)
        {
            foreach (var feature in s_features)
            {
                feature.Handle(now);
            }
            sent += Reply.Render(s_catalog.Find(now)).Sum(part => part.Length);
        }
        Console.WriteLine($"served {Clock.End} requests, {sent} bytes");
        return 0;
    }
}
