// Copy this file into your project to have genaware sample one thread more often, under a label:
//
//     using (GenAware.Sampling.SelectThread(Activity.Current?.Id))
//     {
//         HandleRequest();
//     }
//
// The selection belongs to the thread, not to the async flow, so do not await inside it. Without the
// hook, or while it samples nothing, this does nothing.

#nullable enable

using System;
using System.Runtime.InteropServices;

namespace GenAware;

internal static class Sampling
{
    private delegate void SelectFunction([MarshalAs(UnmanagedType.LPUTF8Str)] string? label);

    private delegate void UnselectFunction();

    private static SelectFunction? s_select;
    private static UnselectFunction? s_unselect;
    private static long s_nextSearch;

    [ThreadStatic]
    private static string? t_label;

    /// <summary>Selects the current thread until the result is disposed. Selections may nest.</summary>
    public static Selection SelectThread(string? label = null)
    {
        var selection = new Selection(t_label);
        Apply(label ?? "");
        return selection;
    }

    private static void Apply(string? label)
    {
        t_label = label;
        if (s_select is null && !FindHook())
        {
            return;
        }
        if (label is null)
        {
            s_unselect?.Invoke();
        }
        else
        {
            s_select?.Invoke(label);
        }
    }

    // `genaware attach` can bring the hook at any time, so this looks again now and then.
    private static bool FindHook()
    {
        if (!OperatingSystem.IsLinux() || Environment.TickCount64 < s_nextSearch)
        {
            return false;
        }
        if (!NativeLibrary.TryLoad("libgenaware-clr.so", out IntPtr hook)
            || !NativeLibrary.TryGetExport(hook, "genaware_select_thread", out IntPtr select)
            || !NativeLibrary.TryGetExport(hook, "genaware_unselect_thread", out IntPtr unselect))
        {
            s_nextSearch = Environment.TickCount64 + 5000;
            return false;
        }
        s_unselect = Marshal.GetDelegateForFunctionPointer<UnselectFunction>(unselect);
        s_select = Marshal.GetDelegateForFunctionPointer<SelectFunction>(select);
        return true;
    }

    /// <summary>A ref struct, so that the compiler refuses to keep it across an await.</summary>
    public readonly ref struct Selection
    {
        private readonly string? _outer;

        internal Selection(string? outer) => _outer = outer;

        public void Dispose() => Apply(_outer);
    }
}
