// A disposable transient is resolved from the root provider, which keeps it to dispose it at exit.
// pattern: di-scope
// type: Clinic.Scheduling.UnitOfWork
// allocated: Clinic.Scheduling.UnitOfWork.Book
// framework: aspnetcore

using System.Text;
using Microsoft.Extensions.DependencyInjection;

namespace Clinic.Scheduling;

internal sealed class UnitOfWork : IDisposable
{
    private readonly List<string> _changes = new();

    public void Book(int appointment) => _changes.Add($"Appointment {appointment}".PadRight(400));

    public int Commit() => Encoding.UTF32.GetBytes(string.Join(";\n", _changes)).Length;

    public void Dispose() => _changes.Clear();
}

internal sealed class BookingConsumer(IServiceProvider services)
{
    public int Consume(byte[] message)
    {
#if FIXED
        using var scope = services.CreateScope();
        var work = scope.ServiceProvider.GetRequiredService<UnitOfWork>();
#else
        var work = services.GetRequiredService<UnitOfWork>();
#endif
        foreach (byte appointment in message.AsSpan(0, 3))
        {
            work.Book(appointment);
        }
        return work.Commit();
    }
}

internal static class Program
{
    private static void Main()
    {
        using var services = new ServiceCollection()
            .AddTransient<UnitOfWork>()
            .AddSingleton<BookingConsumer>()
            .BuildServiceProvider();
        var consumer = services.GetRequiredService<BookingConsumer>();
        long committed = 0;
        for (int number = 0; number < 40_000; number++)
        {
            var message = new byte[8192];
            Array.Fill(message, (byte)number);
            committed += consumer.Consume(message);
        }
        Console.WriteLine($"Committed {committed} bytes.");
    }
}
