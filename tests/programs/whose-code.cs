// Its classes are in the framework's namespaces. The third collection finds young parcels.
namespace Microsoft.Lookalike
{
    static class Program
    {
        static readonly System.Lookalike.Shelf s_shelf = new();

        static void Main()
        {
            s_shelf.Parcels.Clear();
            GC.Collect();
            GC.Collect();
            for (int i = 0; i < 2000; i++)
                s_shelf.Parcels.Add(new Parcel());
            GC.Collect();
        }
    }

    class Parcel
    {
        readonly byte[] _contents = new byte[1000];
    }
}

namespace System.Lookalike
{
    class Shelf
    {
        public readonly List<Microsoft.Lookalike.Parcel> Parcels = new();
    }
}
