// Prints what ClrMD finds in a core dump, a line for each type: the address of its first object,
// its objects, and their bytes.
// package: Microsoft.Diagnostics.Runtime 4.2.750101

using System.Reflection;
using Microsoft.Diagnostics.Runtime;

var options = new DataTargetOptions { FileLocator = DispatchProxy.Create<IFileLocator, NoServer>() };
using DataTarget target = DataTarget.LoadDump(args[0], options);
ClrInfo info = target.ClrVersions.Single();
string dac = Path.Combine(Path.GetDirectoryName(info.ModuleInfo.FileName), "libmscordaccore.so");
// It is the very library of the process, though ClrMD finds no version in the core to compare.
using ClrRuntime runtime = info.CreateRuntime(dac, ignoreMismatch: true);

var objects = runtime.Heap.EnumerateObjects().Where(o => !o.IsFree);
foreach (var type in objects.GroupBy(o => o.Type.MethodTable))
{
    // ClrMD leaves out the padding at the end of an array or a string.
    long bytes = type.Sum(o => (long)(o.Size + 7) & ~7L);
    Console.WriteLine($"{type.Min(o => o.Address)} {type.Count()} {bytes}");
}

// The core was made on this machine, so nothing is to be asked of a symbol server.
public class NoServer : DispatchProxy
{
    protected override object Invoke(MethodInfo method, object[] arguments) => null;
}
