// The program behind tests/stored: a leak that gives every table of a dump some rows. Each quote
// schedules its own expiry, and nothing ever runs the schedule.
using System;
using System.Collections.Generic;
using System.Threading;

namespace Quotes;

internal sealed class Quote
{
    private byte[] _terms = new byte[4000];

    public void Expire() => _terms = null;
}

internal static class Desk
{
    private static readonly PriorityQueue<Action, long> s_expiries = new(20_000);
    private static readonly object s_gate = new();

    public static void Issue(int count)
    {
        for (int i = 0; i < count; i++)
        {
            s_expiries.Enqueue(new Quote().Expire, Environment.TickCount64);
        }
    }

    public static void Refuse()
    {
        try
        {
            throw new TimeoutException("no price");
        }
        catch (TimeoutException)
        {
        }
    }

    public static void Contend()
    {
        var clerk = new Thread(Sign) { Name = "clerk" };
        lock (s_gate)
        {
            clerk.Start();
            for (long end = Environment.TickCount64 + 300; Environment.TickCount64 < end;)
            {
            }
        }
        clerk.Join();
    }

    private static void Sign()
    {
        lock (s_gate)
        {
        }
    }
}

internal static class Program
{
    private static void Main()
    {
        Desk.Issue(100);
        Desk.Refuse();
        Desk.Contend();
        GC.Collect();
        GC.Collect();
        Desk.Issue(500);
        GC.Collect(0);
        Thread.Sleep(500);
    }
}
