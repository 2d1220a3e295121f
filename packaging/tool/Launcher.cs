// The command of the .NET tool. It replaces itself with the native program for this system.

using System.Runtime.InteropServices;

const int GlibcVersion = 2;
const int BrokenPipe = 13;
const int LongestSocketPath = 107;

if (!OperatingSystem.IsLinux())
{
    return Fail("this tool runs only on Linux");
}
string libc = confstr(GlibcVersion, 0, 0) > 0 ? "" : "musl-";
string platform = $"linux-{libc}{RuntimeInformation.ProcessArchitecture}".ToLowerInvariant();
string program = Path.Combine(AppContext.BaseDirectory, "portable", platform, "genaware");
if (!File.Exists(program))
{
    return Fail($"this package has no program for {platform}");
}
RemoveDiagnosticFiles();
// The runtime ignores this signal, and the program and its children would inherit that.
signal(BrokenPipe, 0);
execv(program, [Marshal.StringToCoTaskMemUTF8(program), .. RawArguments(args.Length), 0]);
return Fail($"cannot run {program}: {Marshal.GetLastPInvokeErrorMessage()}");

static int Fail(string problem)
{
    Console.Error.WriteLine($"genaware: {problem}");
    return 3;
}

// A file's name need not be UTF-8, so the arguments are passed on as the kernel has them.
static IEnumerable<nint> RawArguments(int count)
{
    byte[] line = File.ReadAllBytes("/proc/self/cmdline");
    nint start = GCHandle.Alloc(line, GCHandleType.Pinned).AddrOfPinnedObject();
    var words = new List<nint>();
    for (int at = 0; at < line.Length; at = Array.IndexOf(line, (byte)0, at) + 1)
    {
        words.Add(start + at);
    }
    return words.GetRange(words.Count - count, count);
}

// The runtime removes them when it exits, which this one never does.
static void RemoveDiagnosticFiles()
{
    string stat = File.ReadAllText("/proc/self/stat");
    string startTime = stat[stat.LastIndexOf(')')..].Split(' ')[20];
    string key = $"{Environment.ProcessId}-{startTime}";
    // The runtime cuts a long path. One that has lost the pid may be another process's.
    string own = $"{Path.GetTempPath()}dotnet-diagnostic-{Environment.ProcessId}-";
    string socket = $"{own}{startTime}-socket";
    unlink(socket[..Math.Clamp(LongestSocketPath, own.Length, socket.Length)]);
    unlink($"{Path.GetTempPath()}clr-debug-pipe-{key}-in");
    unlink($"{Path.GetTempPath()}clr-debug-pipe-{key}-out");
}

[DllImport("libc")]
static extern nint confstr(int name, nint buffer, nint size);

[DllImport("libc")]
static extern nint signal(int number, nint handler);

[DllImport("libc")]
static extern int unlink(string path);

[DllImport("libc", SetLastError = true)]
static extern int execv(string path, nint[] arguments);
