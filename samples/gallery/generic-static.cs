// A generic class memoises compiled plans by their text, and the text has the arguments in it.
// pattern: growing-collection
// field: Ledger.Data.PlanStore<Ledger.Data.Account>.Plans
// allocated: Ledger.Data.PlanStore<TEntity>.Execute

namespace Ledger.Data;

internal sealed record Account(int Id);

internal sealed record Currency(string Code);

internal sealed record Plan(string Text, int[] Instructions);

internal static class PlanStore<TEntity>
{
    private static readonly Dictionary<string, Plan> Plans = new();

    public static long Execute(string text, params int[] arguments)
    {
        if (!Plans.TryGetValue(text, out var plan))
        {
            plan = new Plan(text, Enumerable.Range(0, 500).ToArray());
            Plans.Add(text, plan);
        }

        var rows = new long[plan.Instructions.Length * 2];
        Array.Fill(rows, arguments.Length + plan.Instructions[1]);
        return rows.Length;
    }
}

internal static class Program
{
    private static void Main()
    {
        long rows = 0;
        for (int id = 0; id < 48_000; id++)
        {
            rows += PlanStore<Currency>.Execute("SELECT * FROM currencies");
#if FIXED
            rows += PlanStore<Account>.Execute("SELECT * FROM accounts WHERE id = ?", id);
#else
            rows += PlanStore<Account>.Execute($"SELECT * FROM accounts WHERE id = {id}");
#endif
        }
        Console.WriteLine($"Read {rows} rows.");
    }
}
