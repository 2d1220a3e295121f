// leak: an array of the program's own, which Array.Resize doubles for the last time at 87% of the run
// holder: Services.Accounts.Journal._postings

namespace Services.Accounts;

internal readonly record struct Posting(long Time, long Account, decimal Amount);

[Feature]
internal sealed class Journal : IFeature
{
    private Posting[] _postings = new Posting[16];
    private int _count;

    public void Handle(int now)
    {
        if (_count == _postings.Length)
        {
            Array.Resize(ref _postings, 2 * _count);
        }
        _postings[_count++] = new Posting(now, 1_000 + now % 500, 9.99m);
    }
}
