// leak: a MemoryStream that grows by writes of zeros, and doubles for the last time at 70% of the run
// holder: Services.Calls.CallRecorder._audio

namespace Services.Calls;

[Feature]
internal sealed class CallRecorder : IFeature
{
    private static readonly byte[] s_silence = new byte[40];

    private readonly MemoryStream _audio = new();

    public void Handle(int now) => _audio.Write(s_silence);
}
