// A serializer with a root of its own is not cached, and each one generates an assembly.
// part: code
// says: generated assemblies named Microsoft.GeneratedCode

using System.Xml.Serialization;

namespace Symptoms.Feeds;

public sealed class Listing
{
    public int Number { get; set; }
}

[Case("assemblies")]
internal sealed class FeedWriter : ICase
{
    private XmlSerializer _serializer;

    public void Handle(int request)
    {
        if (request % 600 != 0)
        {
            return;
        }
        if (_serializer == null || !Program.IsFixed)
        {
            _serializer = new XmlSerializer(typeof(Listing), new XmlRootAttribute("listing"));
        }
        _serializer.Serialize(TextWriter.Null, new Listing { Number = request });
    }
}
