// A web service with a slow leak: a scoped service listens for changes of options and never
// stops. It also gets bursts of healthy requests, which hold far more memory while they wait.
// pattern: event-subscription
// method: Weather.Service.ForecastFormatter.Reconfigure
// allocated: Weather.Service.ForecastFormatter (constructor)
// framework: aspnetcore

using System.Net;
using System.Net.Http;
using Microsoft.AspNetCore.Builder;
using Microsoft.AspNetCore.Hosting;
using Microsoft.AspNetCore.Http;
using Microsoft.Extensions.DependencyInjection;
using Microsoft.Extensions.Options;

namespace Weather.Service;

internal sealed class UnitOptions
{
    public string Degrees { get; set; } = "C";
}

internal sealed class ForecastFormatter : IDisposable
{
    private readonly char[] _line = new char[3000];
    private readonly IDisposable _subscription;
    private string _degrees;

    public ForecastFormatter(IOptionsMonitor<UnitOptions> options)
    {
        _degrees = options.CurrentValue.Degrees;
        _subscription = options.OnChange(Reconfigure);
    }

    public string Format(float[] temperatures)
    {
        _line.AsSpan().TryWrite($"{temperatures[0]:F1} {_degrees}", out int length);
        return new string(_line, 0, length);
    }

    public void Dispose()
    {
#if FIXED
        _subscription.Dispose();
#endif
    }

    private void Reconfigure(UnitOptions options, string name) => _degrees = options.Degrees;
}

internal static class Program
{
    private static Task ForecastAsync(HttpContext context)
    {
        var temperatures = new float[16_000];
        Array.Fill(temperatures, 18.5f);
        float[] smoothed = temperatures[1..];
        var formatter = context.RequestServices.GetRequiredService<ForecastFormatter>();
        return context.Response.WriteAsync(formatter.Format(smoothed));
    }

    private static async Task RadarAsync(HttpContext context)
    {
        var tile = new byte[24_000];

        // Stands for a call to a slow back end.
        await Task.Delay(30);
        await context.Response.WriteAsync($"{tile.AsSpan().Count((byte)0)} dry cells");
    }

    private static async Task<int> GetAsync(HttpClient client, string path, int times)
    {
        int received = 0;
        for (int request = 0; request < times; request++)
        {
            received += (await client.GetStringAsync(path)).Length;
        }
        return received;
    }

    private static async Task Main()
    {
        var builder = WebApplication.CreateEmptyBuilder(new WebApplicationOptions());
        builder.WebHost.UseKestrelCore().ConfigureKestrel(k => k.Listen(IPAddress.Loopback, 0));
        builder.Services.AddRoutingCore().AddScoped<ForecastFormatter>().AddOptions<UnitOptions>();
        await using var app = builder.Build();
        app.MapGet("/forecast", ForecastAsync);
        app.MapGet("/radar", RadarAsync);
        await app.StartAsync();

        using var client = new HttpClient(new SocketsHttpHandler { UseProxy = false });
        client.BaseAddress = new Uri(app.Urls.Single());
        long received = 0;
        for (int wave = 0; wave < 10; wave++)
        {
            var burst = Enumerable.Range(0, 64).Select(_ => GetAsync(client, "/radar", 1));
            var steady = Enumerable.Range(0, 2).Select(_ => GetAsync(client, "/forecast", 450));
            received += (await Task.WhenAll(burst.Concat(steady))).Sum();
        }
        await app.StopAsync();
        Console.WriteLine($"Received {received} characters.");
    }
}
