// Each tenant's settings are laid over the application's. The new configuration listens for reloads
// of the lasting one until it is disposed.
// pattern: configuration-reload
// field: Microsoft.Extensions.Configuration.ConfigurationManager._changeToken
// allocated: Mail.Tenants.Program.SettingsOf
// framework: aspnetcore

using Microsoft.Extensions.Configuration;

namespace Mail.Tenants;

internal static class Program
{
    private static readonly ConfigurationManager Defaults = new();

    private static ConfigurationRoot SettingsOf(int tenant) =>
        (ConfigurationRoot)new ConfigurationBuilder()
            .AddConfiguration(Defaults)
            .AddInMemoryCollection([new("Footer", $"Sent for tenant {tenant}".PadRight(1500, '-'))])
            .Build();

    private static long Send(int tenant)
    {
        ConfigurationRoot settings = SettingsOf(tenant);
        long characters = 0;
        for (int letter = 0; letter < 10; letter++)
        {
            characters += $"{settings["Greeting"],-4500}{settings["Footer"]}".Length;
        }
#if FIXED
        settings.Dispose();
#endif
        return characters;
    }

    private static void Main()
    {
        Defaults.AddInMemoryCollection([new("Greeting", "Dear customer")]);
        long characters = 0;
        for (int tenant = 0; tenant < 6000; tenant++)
        {
            characters += Send(tenant);
        }
        Console.WriteLine($"Sent {characters} characters.");
    }
}
