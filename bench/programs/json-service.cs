// framework: aspnetcore
// "serve" is a web service that answers with a page of JSON, and prints its port. "load PORT..." sends
// each service as many requests as each line of its input says, side by side. "drive PORT" sends
// requests for as many seconds as each line says, and for the line "tell" prints their rate and p99
// latency since the last one. "idle N" has N threads that wait some frames deep. All end when their
// input does.

using System.Diagnostics;
using System.Net;
using System.Net.Http;
using System.Runtime.CompilerServices;
using Microsoft.AspNetCore.Builder;
using Microsoft.AspNetCore.Hosting;
using Microsoft.AspNetCore.Http;
using Microsoft.Extensions.DependencyInjection;

namespace Bench;

internal sealed record Product(int Id, string Name, decimal Price, string[] Tags);

internal static class Program
{
    private const int Connections = 8;

    private static Task ListAsync(HttpContext context)
    {
        int first = int.Parse(context.Request.Query["from"]);
        var page = Enumerable.Range(first, 20)
            .Select(id => new Product(id, $"Product {id}", id / 4m, ["new", $"aisle-{id % 9}"]))
            .OrderBy(product => product.Price)
            .ToList();
        return context.Response.WriteAsJsonAsync(page);
    }

    private static async Task ServeAsync()
    {
        var builder = WebApplication.CreateEmptyBuilder(new WebApplicationOptions());
        builder.WebHost.UseKestrelCore().ConfigureKestrel(k => k.Listen(IPAddress.Loopback, 0));
        builder.Services.AddRoutingCore();
        await using var app = builder.Build();
        app.MapGet("/products", ListAsync);
        await app.StartAsync();
        Console.WriteLine($"port={new Uri(app.Urls.Single()).Port}");
        await Task.Factory.StartNew(Console.In.ReadToEnd, TaskCreationOptions.LongRunning);
    }

    private static async Task RequestAsync(HttpClient client, string[] ports, int count)
    {
        for (int request = 0; request < count; request++)
        {
            await Task.WhenAll(ports.Select(
                port => client.GetByteArrayAsync($"http://127.0.0.1:{port}/products?from={request}")));
        }
    }

    private static async Task LoadAsync(string[] ports)
    {
        using var client = new HttpClient(new SocketsHttpHandler { UseProxy = false });
        while (Console.ReadLine() is string line)
        {
            int each = int.Parse(line) / Connections;
            await Task.WhenAll(Enumerable.Range(0, Connections).Select(_ => RequestAsync(client, ports, each)));
            Console.WriteLine($"requests={each * Connections}");
        }
    }

    private static async Task<List<double>> TimeRequestsAsync(HttpClient client, string port, int seconds)
    {
        var latencies = new List<double>();
        for (var clock = Stopwatch.StartNew(); clock.Elapsed.TotalSeconds < seconds;)
        {
            long start = Stopwatch.GetTimestamp();
            await client.GetByteArrayAsync($"http://127.0.0.1:{port}/products?from={latencies.Count}");
            latencies.Add(Stopwatch.GetElapsedTime(start).TotalSeconds);
        }
        return latencies;
    }

    private static async Task DriveAsync(string port)
    {
        using var client = new HttpClient(new SocketsHttpHandler { UseProxy = false });
        var latencies = new List<double>();
        var driven = new Stopwatch();
        while (Console.ReadLine() is string line)
        {
            if (line == "tell")
            {
                latencies.Sort();
                double rate = latencies.Count / driven.Elapsed.TotalSeconds;
                Console.WriteLine($"rate={rate} p99_seconds={latencies[latencies.Count * 99 / 100]}");
                latencies.Clear();
                driven.Reset();
                continue;
            }
            driven.Start();
            var each = await Task.WhenAll(
                Enumerable.Range(0, Connections).Select(_ => TimeRequestsAsync(client, port, int.Parse(line))));
            driven.Stop();
            latencies.AddRange(each.SelectMany(list => list));
            Console.WriteLine($"requests={latencies.Count}");
        }
    }

    [MethodImpl(MethodImplOptions.NoInlining | MethodImplOptions.NoOptimization)]
    private static void WaitDeep(int depth)
    {
        if (depth == 0)
        {
            Thread.Sleep(Timeout.Infinite);
        }
        WaitDeep(depth - 1);
    }

    private static Task Idle(int threads)
    {
        for (int thread = 0; thread < threads; thread++)
        {
            new Thread(() => WaitDeep(20)) { IsBackground = true }.Start();
        }
        Console.WriteLine($"threads={threads}");
        Console.In.ReadToEnd();
        return Task.CompletedTask;
    }

    private static Task Main(string[] args) => args[0] switch
    {
        "serve" => ServeAsync(),
        "load" => LoadAsync(args[1..]),
        "drive" => DriveAsync(args[1]),
        _ => Idle(int.Parse(args[1])),
    };
}
