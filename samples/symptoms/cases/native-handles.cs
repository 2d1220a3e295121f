// Decoded images are small objects with large native buffers, and a list keeps every one.
// part: malloc-used
// says: Native memory behind Symptoms.Imaging.Album._decoded

using System.Runtime.InteropServices;

namespace Symptoms.Imaging;

internal sealed unsafe class Bitmap : SafeHandle
{
    private const int Size = 400_000;

    public Bitmap() : base(0, ownsHandle: true)
    {
        SetHandle((nint)NativeMemory.Alloc(Size));
        NativeMemory.Fill((void*)handle, Size, 1);
    }

    public override bool IsInvalid => handle == 0;

    protected override bool ReleaseHandle()
    {
        NativeMemory.Free((void*)handle);
        return true;
    }
}

[Case("native-handles")]
internal sealed class Album : ICase
{
    private readonly Queue<Bitmap> _decoded = new();

    public void Handle(int request)
    {
        if (request % 250 == 0)
        {
            _decoded.Enqueue(new Bitmap());
        }
        if (Program.IsFixed && _decoded.Count > 10)
        {
            _decoded.Dequeue().Dispose();
        }
    }
}
