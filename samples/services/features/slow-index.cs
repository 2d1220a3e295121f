// healthy: a start-up that builds an index during the first half of the run

namespace Services.Search;

internal sealed record Document(int Id, string Summary);

[Feature]
internal sealed class SearchIndex : IFeature
{
    private readonly Dictionary<string, List<Document>> _byWord = [];
    private readonly Random _random = new(5);

    public void Handle(int now)
    {
        if (now >= 50 * Clock.Percent || now % 3 != 0)
        {
            return;
        }
        var document = new Document(now, $"summary {now,-120}");
        for (int i = 0; i < 4; i++)
        {
            string word = $"word{_random.Next(20_000)}";
            if (!_byWord.TryGetValue(word, out var documents))
            {
                _byWord[word] = documents = [];
            }
            documents.Add(document);
        }
    }
}
