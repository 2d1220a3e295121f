// A burst of native work frees nearly all that it took, but not the blocks at the end of the heap.
// excess: malloc-free
// says: malloc_trim

using System.Runtime.InteropServices;

namespace Symptoms.Parsing;

[Case("malloc-free")]
internal sealed unsafe class Catalogue : ICase
{
    private const int Size = 50_000;
    private readonly nint[] _nodes = new nint[2_500];

    public void Handle(int request)
    {
        if (request != 5_000)
        {
            return;
        }
        foreach (ref nint node in _nodes.AsSpan())
        {
            node = (nint)NativeMemory.Alloc(Size);
            NativeMemory.Fill((void*)node, Size, 1);
        }
        for (int i = 0; i < _nodes.Length; i++)
        {
            if (i % 100 != 99)
            {
                NativeMemory.Free((void*)_nodes[i]);
                _nodes[i] = 0;
            }
        }
        if (Program.IsFixed)
        {
            _ = malloc_trim(0);
        }
    }

    [DllImport("libc")]
    private static extern int malloc_trim(nuint keep);
}
