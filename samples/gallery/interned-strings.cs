// Query texts are interned to save memory, but no two are alike.
// pattern: interned-strings
// type: System.String
// allocated: Insight.Queries.Program.Normalize

namespace Insight.Queries;

internal static class Program
{
    private static string Normalize(string request)
    {
        string query = request[..1000];
#if FIXED
        return query;
#else
        return string.Intern(query);
#endif
    }

    private static void Main()
    {
        long parsed = 0;
        for (int number = 0; number < 36_000; number++)
        {
            parsed += Normalize($"select {number}".PadRight(9000, ' ')).Length;
        }
        Console.WriteLine($"Parsed {parsed} characters.");
    }
}
