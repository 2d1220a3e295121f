// A service that does what each line of its input says, and answers each with "done".
//   leak N      N collections, each of which promotes about 1 MB into a static list
//   churn N     N collections that promote nothing
//   full        a blocking full collection
//   background  starts a background collection
//   pile N      adds N MB to that list, and collects nothing
//   large N     keeps N arrays of 1 MB, and collects nothing
//   native N    touches N MB of native memory, and collects nothing
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Service;

internal sealed class Order
{
    public byte[] Body = new byte[1000];
}

internal static class Store
{
    public static readonly List<Order> Orders = new(100_000);
    public static readonly List<byte[]> Images = [];

    [ThreadStatic]
    public static Order Current;
}

internal static class Pool<T>
{
    public static T Spare;
}

internal sealed class Pairing
{
    public KeyValuePair<int, Order> Pair = new(1, new Order());
}

internal static class Program
{
    private static void Main()
    {
        Store.Current = new Order();
        Pool<Pairing>.Spare = new Pairing();
        Console.WriteLine("done");
        while (Console.ReadLine() is string line)
        {
            string[] words = line.Split(' ');
            Obey(words[0], words.Length > 1 ? int.Parse(words[1]) : 1);
            Console.WriteLine("done");
        }
    }

    private static unsafe void Obey(string verb, int count)
    {
        for (int i = 0; i < count; i++)
        {
            switch (verb)
            {
                case "leak" or "pile":
                    for (int order = 0; order < 1000; order++)
                    {
                        Store.Orders.Add(new Order());
                    }
                    if (verb == "leak")
                    {
                        GC.Collect(0);
                    }
                    break;
                case "churn":
                    GC.Collect(0);
                    break;
                case "full":
                    GC.Collect();
                    break;
                case "background":
                    GC.Collect(2, GCCollectionMode.Forced, blocking: false);
                    break;
                case "large":
                    Store.Images.Add(new byte[1_000_000]);
                    break;
                case "native":
                    NativeMemory.Fill(NativeMemory.Alloc(1_000_000), 1_000_000, 1);
                    break;
                default:
                    throw new ArgumentException(verb);
            }
        }
    }
}
