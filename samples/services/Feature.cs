using System.Reflection;
using System.Runtime.CompilerServices;

namespace Services;

internal interface IFeature
{
    void Handle(int now);
}

// Offers a class on the command line, under the name of its file.
[AttributeUsage(AttributeTargets.Class)]
internal sealed class FeatureAttribute([CallerFilePath] string file = "") : Attribute
{
    private string Name => Path.GetFileNameWithoutExtension(file);

    public static Dictionary<string, Type> FindAll() => typeof(IFeature).Assembly.GetTypes()
        .Where(type => type.IsDefined(typeof(FeatureAttribute)))
        .ToDictionary(type => type.GetCustomAttribute<FeatureAttribute>().Name);
}
