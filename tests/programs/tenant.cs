// An application that holds what a service holds: a locked data file, a socket, and threads with
// small stacks. Each argument is a command, and "listen" takes further ones from stdin.

using System.Net;
using System.Net.Sockets;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Tenant;

internal static class Program
{
    private const int ExitStatus = 7;
    private const int StoreSize = 1 << 20;

    private static byte[][] s_leak;
    private static FileStream s_store;
    private static nint s_view;

    [DllImport("libc")]
    private static extern nint mmap(nint at, nint size, int protection, int flags, int fd, long offset);

    [DllImport("libc")]
    private static extern int munmap(nint at, nint size);

    [DllImport("libc")]
    private static extern nint pthread_self();

    [DllImport("libc")]
    private static extern int pthread_getattr_np(nint thread, byte[] attributes);

    [DllImport("libc")]
    private static extern int pthread_attr_getstack(byte[] attributes, out nint bottom, out nint size);

    // Compiled once, and not again in the middle of its loop.
    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    private static void Leak()
    {
        s_leak = new byte[3_000][];
        for (int i = 0; i < s_leak.Length; i++)
        {
            s_leak[i] = new byte[1_000];
        }
        GC.Collect(0);
    }

    // As a storage engine does: an exclusive lock, and a shared mapping.
    private static void OpenStore()
    {
        s_store = new FileStream("store", FileMode.OpenOrCreate, FileAccess.ReadWrite, FileShare.None);
        s_store.SetLength(StoreSize);
        s_view = mmap(0, StoreSize, 3, 1, (int)s_store.SafeFileHandle.DangerousGetHandle(), 0);
    }

    private static void CloseStore()
    {
        munmap(s_view, StoreSize);
        s_store.Dispose();
    }

    // Without the unlocking that Dispose does, so that the lock ends only with its last holder.
    private static void DropStore()
    {
        munmap(s_view, StoreSize);
        nint fd = s_store.SafeFileHandle.DangerousGetHandle();
        s_store.SafeFileHandle.SetHandleAsInvalid();
        new Microsoft.Win32.SafeHandles.SafeFileHandle(fd, ownsHandle: true).Dispose();
    }

    private static void Rebind()
    {
        var socket = new UdpClient(new IPEndPoint(IPAddress.Loopback, 0));
        var address = (IPEndPoint)socket.Client.LocalEndPoint;
        Leak();
        socket.Dispose();
        new UdpClient(address).Dispose();
    }

    private static nint Here()
    {
        byte local = 0;
        return Unsafe.ByteOffset(ref Unsafe.NullRef<byte>(), ref local);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static int Descend(nint floor, Action work)
    {
        if (Here() > floor)
        {
            return Descend(floor, work) + 1;
        }
        work();
        return 0;
    }

    // The work must have been compiled, since the compiler takes more stack than anything here.
    private static void WithStackLeft(int kibibytes, Action work)
    {
        var thread = new Thread(() =>
        {
            var attributes = new byte[128];
            pthread_getattr_np(pthread_self(), attributes);
            pthread_attr_getstack(attributes, out nint bottom, out _);
            Descend(bottom + kibibytes * 1024, work);
        }, 512 * 1024);
        thread.Start();
        thread.Join();
    }

    private static void Obey(string verb, int number)
    {
        switch (verb)
        {
            case "leak":
                Leak();
                break;
            case "open":
                OpenStore();
                break;
            case "close":
                CloseStore();
                break;
            case "drop":
                DropStore();
                break;
            case "rebind":
                Rebind();
                break;
            case "stack":
                RuntimeHelpers.PrepareMethod(((Action)Leak).Method.MethodHandle);
                WithStackLeft(number, Leak);
                break;
            default:
                throw new ArgumentException($"unknown command {verb}");
        }
    }

    private static void Run(string command)
    {
        if (command == "listen")
        {
            while (Console.ReadLine() is string line)
            {
                Run(line);
            }
            return;
        }
        string[] words = command.Split(' ');
        Obey(words[0], words.Length > 1 ? int.Parse(words[1]) : 0);
        Console.WriteLine("done");
    }

    private static int Main(string[] commands)
    {
        Array.ForEach(commands, Run);
        return ExitStatus;
    }
}
