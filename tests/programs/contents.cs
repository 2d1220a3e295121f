// One of each thing that `inspect` shows, for test_inspect.py. It collects once for each line of
// its input, having added to Sessions. The secret is put together as it runs.
using System.Collections;
using System.Collections.Concurrent;
using System.Collections.Immutable;

namespace Contents;

public enum Tier : short { Free, Gold = -7 }

public struct Point
{
    public int X;
    public float Y;
}

public class Base
{
    public byte Inherited = 200;
}

public sealed class Everything : Base
{
    public bool Yes = true;
    public char Letter = 'é';
    public sbyte Small = -5;
    public ushort Port = 65000;
    public long Least = long.MinValue;
    public ulong Most = ulong.MaxValue;
    public double Ratio = 2.5;
    public double Nothing = double.NaN;
    public double Endless = double.PositiveInfinity;
    public decimal Price = -0.050m;
    public Guid Id = new("01234567-89ab-cdef-0123-456789abcdef");
    public DateTime When = new(2031, 2, 3, 4, 5, 6, 789, DateTimeKind.Utc);
    public Tier Tier = Tier.Gold;
    public Point Corner = new() { X = 3, Y = 0.1f };
    public int? Maybe = 9;
    public int Counted { get; } = 12;
    public object Boxed = 42L;
    public string Long = new string('a', 255) + "😀 and more";
    public string Hostile = string.Concat("\u001b[2J</script><b>'\"; DROP TABLE x;", "\0\n\u202e\ud800");
    public byte[] Owned = new byte[50_000];
    public byte[] Shared = Program.Common;
    public Everything Self;
    public Action Callback;

    public void Tick() { }
}

public sealed class Session(string user, long pin)
{
    public readonly string User = user;
    public readonly long Pin = pin;
    public readonly string Region = new('r', 100);
    public readonly byte[] State = new byte[1_000];
}

public sealed class Collections
{
    public const int Many = 3_000;

    public List<string> List = [.. Names(Many)];
    public List<int> Numbers = [7, 8, 9];
    public Dictionary<int, string> ByNumber = new() { [10] = "gone", [11] = null, [12] = "twelve" };
    public Dictionary<string, string> WithNull = new() { ["a"] = null, ["b"] = "bee" };
    public HashSet<string> Set = [.. Names(4)];
    public ConcurrentDictionary<string, string> Concurrent = new(Pairs(Many));
    public ConcurrentDictionary<string, string> SmallConcurrent = new(Pairs(4));
    public ConcurrentQueue<string> Queue = new(Names(Many));
    public LinkedList<string> Linked = new(Names(4));
    public SortedDictionary<string, string> Sorted = new(Pairs(4).ToDictionary());
    public ImmutableList<string> Immutable = [.. Names(4)];
    public Hashtable Table = new(Pairs(4).ToDictionary());
    public Point[] Points = [new() { X = 1 }, new() { X = 2 }];

    private static IEnumerable<string> Names(int count) => Enumerable.Range(0, count).Select(i => $"n{i}");

    private static IEnumerable<KeyValuePair<string, string>> Pairs(int count) =>
        Names(count).Select(name => KeyValuePair.Create(name, $"{name}!"));
}

internal static class Program
{
    public static readonly byte[] Common = new byte[30_000];
    private static readonly Dictionary<string, Session> Sessions = [];
    private static Everything s_everything;
    private static Collections s_collections;

    private static void Main()
    {
        s_everything = new Everything();
        s_everything.Self = s_everything;
        s_everything.Callback = s_everything.Tick;
        s_collections = new Collections();
        s_collections.ByNumber.Remove(10);
        string secret = new([.. "2retnuh".Reverse()]);
        while (Console.ReadLine() != null)
        {
            for (int i = 0; i < 3_000; i++)
            {
                Sessions[$"{secret}-{Sessions.Count}"] = new Session($"user-{i}", 987_654_321_000_000 + i);
            }
            GC.Collect();
            Console.WriteLine(Sessions.Count);
        }
    }
}
