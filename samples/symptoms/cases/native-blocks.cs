// A wrapper frees its native state only when it is finished, and its callers only dispose it.
// part: malloc-used
// says: Native memory from malloc

using System.Runtime.InteropServices;

namespace Symptoms.Signing;

internal sealed unsafe class Signer : IDisposable
{
    private const int StateSize = 120_000;
    private readonly void* _state = NativeMemory.Alloc(StateSize);

    public void Sign(int request) => NativeMemory.Fill(_state, StateSize, (byte)request);

    public void Finish() => NativeMemory.Free(_state);

    public void Dispose()
    {
        if (Program.IsFixed)
        {
            Finish();
        }
    }
}

[Case("native-blocks")]
internal sealed class Receipts : ICase
{
    public void Handle(int request)
    {
        if (request % 80 == 0)
        {
            using var signer = new Signer();
            signer.Sign(request);
        }
    }
}
