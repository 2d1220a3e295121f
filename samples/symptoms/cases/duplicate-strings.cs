// Every row that is parsed gets its own copy of one of five descriptions.
// excess: duplicate-strings
// says: Symptoms.Stock.Article.Terms has 40.5 MB in 19,995 duplicate strings

namespace Symptoms.Stock;

internal sealed record Article(int Number, string Terms);

[Case("duplicate-strings")]
internal sealed class Stockroom : ICase
{
    private readonly Article[] _articles = new Article[20_000];
    private readonly HashSet<string> _known = [];

    public void Handle(int request)
    {
        for (int number = 0; request == 0 && number < _articles.Length; number++)
        {
            string terms = new((char)('a' + number % 5), 1_000);
            if (Program.IsFixed && !_known.Add(terms))
            {
                _known.TryGetValue(terms, out terms);
            }
            _articles[number] = new Article(number, terms);
        }
    }
}
