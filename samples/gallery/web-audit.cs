// A web service under steady load. Its middleware files each request with a singleton, and
// takes it out again only when the request fails.
// pattern: growing-collection
// field: Storefront.Api.RequestAudit._inProgress
// allocated: Storefront.Api.RequestAudit.InvokeAsync
// framework: aspnetcore

using System.Collections.Concurrent;
using System.Net;
using System.Net.Http;
using Microsoft.AspNetCore.Builder;
using Microsoft.AspNetCore.Hosting;
using Microsoft.AspNetCore.Http;
using Microsoft.Extensions.DependencyInjection;

namespace Storefront.Api;

internal sealed record AuditEntry(string Path, string Body);

internal sealed class RequestAudit : IMiddleware
{
    private readonly ConcurrentDictionary<string, AuditEntry> _inProgress = new();

    public async Task InvokeAsync(HttpContext context, RequestDelegate next)
    {
        using var reader = new StreamReader(context.Request.Body);
        string body = await reader.ReadToEndAsync();
        var entry = new AuditEntry(context.Request.Path, $"{context.Request.Method}\n{body}");
        _inProgress[context.TraceIdentifier] = entry;
        context.Items["basket"] = body;
        try
        {
            await next(context);
        }
#if FIXED
        finally
        {
            _inProgress.TryRemove(context.TraceIdentifier, out _);
        }
#else
        catch
        {
            _inProgress.TryRemove(context.TraceIdentifier, out _);
            throw;
        }
#endif
    }
}

internal static class Program
{
    private static Task QuoteAsync(HttpContext context)
    {
        string basket = (string)context.Items["basket"];
        string page = $"<ul><li>{basket.Replace(";", "</li><li>")}</li></ul>";
        return context.Response.WriteAsync($"{page.ToUpperInvariant().Length} cents");
    }

    private static async Task<long> ShopAsync(HttpClient client)
    {
        string basket = string.Join(';', Enumerable.Repeat("one tin of green tea", 300));
        long received = 0;
        for (int visit = 0; visit < 2_100; visit++)
        {
            using var response = await client.PostAsync("/quote", new StringContent(basket));
            response.EnsureSuccessStatusCode();
            received += (await response.Content.ReadAsStringAsync()).Length;
        }
        return received;
    }

    private static async Task Main()
    {
        var builder = WebApplication.CreateEmptyBuilder(new WebApplicationOptions());
        builder.WebHost.UseKestrelCore().ConfigureKestrel(k => k.Listen(IPAddress.Loopback, 0));
        builder.Services.AddRoutingCore().AddSingleton<RequestAudit>();
        await using var app = builder.Build();
        app.UseMiddleware<RequestAudit>();
        app.MapPost("/quote", QuoteAsync);
        await app.StartAsync();

        using var client = new HttpClient(new SocketsHttpHandler { UseProxy = false });
        client.BaseAddress = new Uri(app.Urls.Single());
        long[] received = await Task.WhenAll(Enumerable.Range(0, 4).Select(_ => ShopAsync(client)));
        await app.StopAsync();
        Console.WriteLine($"Received {received.Sum()} characters.");
    }
}
