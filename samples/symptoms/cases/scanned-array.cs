// Every cell of a large old array points at the latest tick, so each young collection reads it all.
// cause: scanned-array
// says: Symptoms.Grids.Grid._visited has 200,000 young references

namespace Symptoms.Grids;

internal sealed record Tick(int Number);

[Case("scanned-array")]
internal sealed class Grid : ICase
{
    private readonly Tick[] _visited = new Tick[200_000];
    private readonly int[] _visitedAt = new int[200_000];

    public void Handle(int request)
    {
        if (request % 200 == 0 && Program.IsFixed)
        {
            Array.Fill(_visitedAt, request);
        }
        else if (request % 200 == 0)
        {
            Array.Fill(_visited, new Tick(request));
        }
    }
}
