// What Microsoft's TraceEvent library reads from a trace.
//
//   trace-event collections FILE     a JSON array, with an object for each collection
//   trace-event heap FILE...         for each file, a line of NAME=NUMBER about its nodes and edges
//
// package: Microsoft.Diagnostics.Tracing.TraceEvent 3.2.8

using System.Diagnostics;
using System.Text.Json;
using Microsoft.Diagnostics.Tracing;
using Microsoft.Diagnostics.Tracing.Analysis;

if (args[0] == "collections")
    PrintCollections(args[1]);
else
    Array.ForEach(args[1..], PrintHeap);

static void PrintCollections(string path)
{
    using var source = new EventPipeEventSource(path);
    source.NeedLoadedDotNetRuntimes();
    source.Process();
    var collections = source.Processes().Select(process => process.LoadedDotNetRuntime())
        .Where(runtime => runtime != null).SelectMany(runtime => runtime.GC.GCs);
    Console.WriteLine(JsonSerializer.Serialize(collections.Select(gc => new
    {
        number = gc.Number,
        gen = gc.Generation,
        background = gc.Type.ToString() == "BackgroundGC",
        reason = gc.Reason.ToString(),
        time_ms = gc.PauseStartRelativeMSec,
        pause_us = gc.PauseDurationMSec * 1000,
        promoted = new[] { gc.HeapStats.TotalPromotedSize0, gc.HeapStats.TotalPromotedSize1 },
        all_promoted = gc.HeapStats.TotalPromoted,
        heap_bytes = gc.HeapStats.TotalHeapSize,
        gen0_bytes = gc.HeapStats.GenerationSize0,
        gen1_bytes = gc.HeapStats.GenerationSize1,
        gen2_bytes = gc.HeapStats.GenerationSize2,
        large_bytes = gc.HeapStats.GenerationSize3,
        pinned_bytes = gc.HeapStats.GenerationSize4,
    })));
}

// It keeps nothing. The time leaves out the start of the runtime.
static void PrintHeap(string path)
{
    var before = Process.GetCurrentProcess().TotalProcessorTime;
    ulong nodes = 0, bytes = 0, edges = 0, checksum = 0;
    using var source = new EventPipeEventSource(path);
    source.Clr.GCBulkNode += data =>
    {
        for (int i = 0, count = data.Count; i < count; i++, nodes++)
        {
            var node = data.Values(i);
            bytes += node.Size;
            checksum += node.Address + node.TypeID + (ulong)node.EdgeCount;
        }
    };
    source.Clr.GCBulkEdge += data =>
    {
        for (int i = 0, count = data.Count; i < count; i++, edges++)
            checksum += data.Values(i).Target;
    };
    source.Process();
    double seconds = (Process.GetCurrentProcess().TotalProcessorTime - before).TotalSeconds;
    Console.WriteLine($"nodes={nodes} bytes={bytes} edges={edges} lost={source.EventsLost} "
        + $"checksum={checksum % 1000000} read_seconds={seconds}");
}
