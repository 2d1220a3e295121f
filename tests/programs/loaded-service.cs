// A web service with its own clients, for `make soak`. It serves until stdin ends, and then prints
// what went wrong. Requests fill a cache, start processes, load plug-ins and start threads.
// framework: aspnetcore

using System.Collections.Concurrent;
using System.Diagnostics;
using System.Net;
using System.Net.Http;
using System.Runtime.Loader;
using Microsoft.AspNetCore.Builder;
using Microsoft.AspNetCore.Hosting;
using Microsoft.AspNetCore.Http;
using Microsoft.Extensions.DependencyInjection;

namespace Soak;

public sealed record Session(int Number, byte[] State, Func<int> Answer)
{
    public static Session Open(int number)
    {
        var state = new byte[number % 200 == 0 ? 100_000 : 6_000];
        Array.Fill(state, (byte)number);
        return new Session(number, state, () => number);
    }

    public static object OpenAsPlugin(int number) => Open(number).Answer;
}

internal static class Program
{
    private const int Clients = 4;

    private static readonly byte[] Image = File.ReadAllBytes(typeof(Program).Assembly.Location);
    private static readonly ConcurrentDictionary<int, Session> Sessions = new();
    private static int s_requests;
    private static int s_failures;
    private static volatile bool s_stopping;

    private static async Task<int> AskProcessAsync(int number)
    {
        using var child = Process.Start("/bin/sh", ["-c", $"exit {number % 100}"]);
        await child.WaitForExitAsync();
        return number - number % 100 + child.ExitCode;
    }

    private static Func<int> LoadPlugin(int number)
    {
        var context = new AssemblyLoadContext("plugin", isCollectible: true);
        var type = context.LoadFromStream(new MemoryStream(Image)).GetType("Soak.Session");
        var answer = (Func<int>)type.GetMethod("OpenAsPlugin").Invoke(null, [number]);
        context.Unload();
        return answer;
    }

    private static Task<int> AskThreadAsync(int number)
    {
        var answer = new TaskCompletionSource<int>();
        new Thread(() => answer.SetResult(Session.Open(number).Answer())).Start();
        return answer.Task;
    }

    private static async Task ServeAsync(HttpContext context)
    {
        int number = int.Parse(context.Request.Query["n"]);
        context.Items["scratch"] = new byte[60_000];
        var session = Session.Open(number);
        if (number % 251 == 0)
        {
            session = session with { Answer = LoadPlugin(number) };
        }
        // Left to itself, the server collector would hardly ever run.
        if (number % 60 == 0)
        {
            GC.Collect(number / 60 % 5 / 2, GCCollectionMode.Forced, blocking: number % 900 == 240);
        }
        if (Sessions.TryGetValue(number % 1_500, out var old)
            && (old.Answer() != old.Number || old.State.AsSpan().ContainsAnyExcept((byte)old.Number)))
        {
            throw new InvalidDataException($"session {old.Number} is damaged");
        }
        Sessions[number % 1_500] = session;
        int answer = number % 199 == 0 ? await AskProcessAsync(number)
            : number % 101 == 0 ? await AskThreadAsync(number)
            : session.Answer();
        await context.Response.WriteAsync(answer.ToString());
    }

    private static async Task RequestAsync(HttpClient client)
    {
        while (!s_stopping)
        {
            // Leaves a small machine some time for the captures.
            await Task.Delay(1);
            int number = Interlocked.Increment(ref s_requests);
            string answer;
            try
            {
                answer = await client.GetStringAsync($"/?n={number}");
            }
            catch (Exception error)
            {
                answer = error.Message;
            }
            if (answer != number.ToString())
            {
                Interlocked.Increment(ref s_failures);
                Console.Error.WriteLine($"request {number} gave: {answer}");
            }
        }
    }

    private static async Task Main()
    {
        var builder = WebApplication.CreateEmptyBuilder(new WebApplicationOptions());
        builder.WebHost.UseKestrelCore().ConfigureKestrel(k => k.Listen(IPAddress.Loopback, 0));
        builder.Services.AddRoutingCore();
        await using var app = builder.Build();
        app.MapGet("/", ServeAsync);
        await app.StartAsync();

        using var client = new HttpClient(new SocketsHttpHandler { UseProxy = false });
        client.BaseAddress = new Uri(app.Urls.Single());
        var clients = Task.WhenAll(Enumerable.Range(0, Clients).Select(_ => RequestAsync(client)));
        await Task.Factory.StartNew(Console.In.ReadToEnd, TaskCreationOptions.LongRunning);
        s_stopping = true;
        await clients;
        await app.StopAsync();
        Console.WriteLine($$"""{"requests": {{s_requests}}, "failures": {{s_failures}}}""");
    }
}
