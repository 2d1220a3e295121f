namespace Services;

// Time is the number of requests served, so that a busy machine gives the same shapes.
internal static class Clock
{
    public const int End = 300_000;
    public const int Percent = End / 100;
}
