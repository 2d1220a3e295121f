// Builds one of everything that has a name, and then makes a full collection. Each line of output
// says how something should read in the dump: a topic, a question, a number and the answer.
// A number is the length of a Mark[], which is how the test finds the object in question.
// include: tests/programs/names/fields.cs

using System.Diagnostics.Tracing;
using System.Linq.Expressions;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Runtime.Loader;
using static Names.Expect;

namespace Names;

public sealed class Mark;

public static class Expect
{
    public static string Topic;
    private static readonly List<(Mark[] Number, object Subject)[]> Probes = [];
    private static int _count;

    // A new object, and the only field or root that should hold it.
    public static object HeldBy(string holder) => Ask("holder", holder);

    // The methods of a delegate, with commas between them.
    public static void Calls(string methods, Delegate subject) =>
        Probes.Add([(Ask("methods", methods), subject)]);

    public static void IsA(string type, object subject) => Probes.Add([(Ask("type", type), subject)]);

    public static void Keep(object subject) => Probes.Add([(null, subject)]);

    private static Mark[] Ask(string question, string answer)
    {
        Console.WriteLine($"{Topic}\t{question}\t{++_count}\t{answer}");
        return new Mark[_count];
    }
}

public struct Pair
{
    public int Number;
    public object First;
    public object Second;
}

public static class Plain
{
    public static int Number;
    public static object Field;
    public static Pair Pair;
    public static object Property { get; set; }
    [ThreadStatic] public static int ThreadNumber;
    [ThreadStatic] public static object PerThread;
    [ThreadStatic] public static Pair PairPerThread;
}

public class Generic<T>
{
    public static long Number;
    public static object Field;
    public static T Value;
    [ThreadStatic] public static object PerThread;

    public void Run() { }

    public static void RunStatic() { }

    public static class Nested<U>
    {
        public static object Field;
    }
}

public class DerivedGeneric<T> : Generic<T>, IComparable
{
    public object Instance;
    public static object Own;

    public virtual int CompareTo(object other) => 0;
}

public struct StructWithStatic<T>
{
    public T Instance;
    public static object Field;
}

public interface IWithStatic
{
    static object Field;
}

// Also runs in a collectible copy of this assembly, where statics are fields and not roots.
public static class Statics
{
    public static void Fill(Func<string, object> heldBy, string root, string threadRoot)
    {
        Plain.Field = heldBy($"{root} Names.Plain.Field");
        Plain.Property = heldBy($"{root} Names.Plain.Property");
        Plain.Pair.Second = heldBy($"{root} Names.Plain.Pair > Names.Pair.Second");
        Generic<string>.Field = heldBy($"{root} Names.Generic<System.String>.Field");
        Generic<Mark>.Field = heldBy($"{root} Names.Generic<Names.Mark>.Field");
        Generic<int>.Field = heldBy($"{root} Names.Generic<System.Int32>.Field");
        Generic<object>.Value = heldBy($"{root} Names.Generic<System.Object>.Value");
        Generic<Pair>.Value.First =
            heldBy($"{root} Names.Generic<Names.Pair>.Value > Names.Pair.First");
        Generic<int>.Nested<Mark[]>.Field =
            heldBy($"{root} Names.Generic<System.Int32>+Nested<Names.Mark[]>.Field");
        DerivedGeneric<Uri>.Own = heldBy($"{root} Names.DerivedGeneric<System.Uri>.Own");
        DerivedGeneric<Uri>.Field = heldBy($"{root} Names.Generic<System.Uri>.Field");
        StructWithStatic<string>.Field = heldBy($"{root} Names.StructWithStatic<System.String>.Field");
        IWithStatic.Field = heldBy($"{root} Names.IWithStatic.Field");

        FillThread(heldBy, threadRoot);
        for (int i = 0; i < 3; i++)
            Program.Park(() => FillThread(heldBy, threadRoot));
    }

    private static void FillThread(Func<string, object> heldBy, string root)
    {
        Plain.ThreadNumber = 1;
        Plain.PerThread = heldBy($"{root} Names.Plain.PerThread");
        Plain.PairPerThread.First = heldBy($"{root} Names.Plain.PairPerThread > Names.Pair.First");
        Generic<string>.PerThread = heldBy($"{root} Names.Generic<System.String>.PerThread");
        Generic<Mark>.PerThread = heldBy($"{root} Names.Generic<Names.Mark>.PerThread");
        Generic<long>.PerThread = heldBy($"{root} Names.Generic<System.Int64>.PerThread");
    }

    public static void FillCollectible()
    {
        var context = new AssemblyLoadContext("plugin", isCollectible: true);
        Assembly copy = context.LoadFromAssemblyPath(typeof(Statics).Assembly.Location);
        Func<string, object> heldBy = HeldBy;
        copy.GetType("Names.Statics").GetMethod("Fill").Invoke(null, [heldBy, "field", "field"]);
        Keep(context);

        // A class that stays, over an argument that can unload.
        Type mixed = typeof(Generic<>).MakeGenericType(copy.GetType("Names.Target"));
        mixed.GetField("Field").SetValue(null, HeldBy("field Names.Generic<Names.Target>.Field"));
        MethodInfo method = copy.GetType("Names.Target").GetMethod("Static");
        Calls("Names.Target.Static", method.CreateDelegate<Action>());
    }
}

public interface IJob
{
    void Work();
}

public class Target : IJob
{
    public int Count;

    public void Instance() => Count++;

    public static void Static() => Plain.Number++;

    public virtual void Virtual() => Count++;

    public void Any<T>() => Count++;

    public static void AnyStatic<T>() => Plain.Number++;

    public virtual void AnyVirtual<T>() => Count++;

    void IJob.Work() => Count++;
}

public class Overrider : Target
{
    public override void Virtual() => Count--;

    public override void AnyVirtual<T>() => Count--;
}

public struct StructTarget
{
    public int Count;

    public void Run() => Count++;
}

public static class Delegates
{
    private static readonly Action Initializer = () => { };

    private static void Extension(this Target target) => target.Count++;

    private static List<(string Methods, Action Subject)> Make()
    {
        Target target = new();
        Target overrider = new Overrider();
        void Local() => target.Count++;
        static void StaticLocal() => Plain.Number++;
        return
        [
            ("Names.Target.Instance", target.Instance),
            ("Names.Target.Static", new Action(Target.Static)),
            ("Names.Target.Virtual", target.Virtual),
            ("Names.Overrider.Virtual", overrider.Virtual),
            ("Names.Target.Work", ((IJob)target).Work),
            ("Names.Target.Any", target.Any<string>),
            ("Names.Target.Any", target.Any<int>),
            ("Names.Target.AnyStatic", Target.AnyStatic<string>),
            ("Names.Overrider.AnyVirtual", overrider.AnyVirtual<string>),
            ("Names.Generic.Run", new Generic<string>().Run),
            ("Names.Generic.RunStatic", Generic<string>.RunStatic),
            ("Names.Generic.RunStatic", Generic<int>.RunStatic),
            ("Names.StructTarget.Run", new StructTarget().Run),
            ("Names.Delegates.Extension", target.Extension),
            ("Names.Delegates.Make (lambda)", () => Plain.Number++),
            ("Names.Delegates.Make (lambda)", () => target.Count++),
            ("Names.Delegates.Make (lambda)", async () => await Task.CompletedTask),
            ("Names.Delegates.Make.Local", Local),
            ("Names.Delegates.Make.StaticLocal", StaticLocal),
            ("Names.Delegates (static constructor) (lambda)", Initializer),
            ("Names.Target.Instance,Names.Target.Instance,Names.Target.Static",
                (Action)target.Instance + target.Instance + Target.Static),
        ];
    }

    private static void Ask(List<(string Methods, Action Subject)> cases)
    {
        foreach (var (methods, subject) in cases)
            Calls(methods, subject);
    }

    public static void Fill()
    {
        Ask(Make());
        Calls("System.Text.StringBuilder.Clear", new System.Text.StringBuilder().Clear);
        Calls("System.String.Concat", new Func<string, string, string>(string.Concat));
        Calls("System.Object.GetHashCode", new Func<int>(new object().GetHashCode));
        Calls(Environment.Version.Major < 10 ? "(native method)" : "System.Math.Sqrt",
            new Func<double, double>(Math.Sqrt));
        Calls("(dynamic method)", Expression.Lambda<Action>(Expression.Empty()).Compile());
        foreach (string name in (string[])["Instance", "Virtual"])
            Calls($"Names.Target.{name}", typeof(Target).GetMethod(name).CreateDelegate<Action<Target>>());
    }

    // Delegates that were made before their methods were optimised, and after.
    public static void FillTiered()
    {
        using var tiers = new Tiers();
        var before = Make();
        while (!tiers.HasOptimised("Instance", "Static", "Virtual", "Extension"))
        {
            for (int i = 0; i < 50; i++)
                before.ForEach(entry => entry.Subject());
            Thread.Sleep(10);
        }
        Ask(before);
        Ask(Make());
    }

    private sealed class Tiers : EventListener
    {
        private readonly HashSet<string> _optimised = [];

        public bool HasOptimised(params string[] methods)
        {
            lock (_optimised)
                return methods.All(_optimised.Contains);
        }

        protected override void OnEventSourceCreated(EventSource source)
        {
            if (source.Name == "Microsoft-Windows-DotNETRuntime")
                EnableEvents(source, EventLevel.Verbose, (EventKeywords)0x10);
        }

        protected override void OnEventWritten(EventWrittenEventArgs e)
        {
            object Part(string name) => e.Payload[e.PayloadNames.IndexOf(name)];
            const uint Optimised = 2, Tier1 = 4;
            if (e.EventName.StartsWith("MethodLoadVerbose") &&
                ((uint)Part("MethodFlags") >> 7 & 7) is Optimised or Tier1)
            {
                lock (_optimised)
                    _optimised.Add((string)Part("MethodName"));
            }
        }
    }
}

public class Primary(object captured)
{
    public object Read() => captured;
}

public record Row(object Cell);

public interface IHasValue<T>
{
    T Value { get; set; }
}

file sealed class FileLocal : IHasValue<object>
{
    object IHasValue<object>.Value { get; set; } = HeldBy("field Names.FileLocal.Value");
}

public class Generated : IEnumerable<int>
{
    private static readonly Task Never = new TaskCompletionSource().Task;

    public object Property { get; set; }

    private static Func<object> Capture(object argument) => () => argument;

    private static Func<object> CaptureAny<T>(T argument) => () => argument;

    // The outer variable's closure has no method: the lambda belongs to the inner one's.
    private static Func<object> CaptureTwice(object outer)
    {
        for (int i = 0; ; i++)
        {
            int inner = i;
            if (inner > 0)
                return () => inner > 0 ? outer : null;
        }
    }

    // A closure that only a local function uses is a struct, here inside the state machine.
    private static async Task CaptureLocally(Func<object> make)
    {
        object shared = make();
        object Read() => shared;
        await Never;
        GC.KeepAlive(Read());
    }

    private static async Task Wait(object argument, Func<object> make)
    {
        object local = make();
        await Never;
        GC.KeepAlive(argument);
        GC.KeepAlive(local);
    }

    private static IEnumerable<object> Iterate(object argument, Func<object> make)
    {
        yield return make();
        yield return argument;
    }

    private static async IAsyncEnumerable<T> Stream<T>(T argument)
    {
        await Never;
        yield return argument;
    }

    IEnumerator<int> IEnumerable<int>.GetEnumerator()
    {
        yield return 1;
    }

    System.Collections.IEnumerator System.Collections.IEnumerable.GetEnumerator() => null;

    private static string Box(string method) =>
        "System.Runtime.CompilerServices.AsyncTaskMethodBuilder<System.Threading.Tasks.VoidTaskResult>" +
        $"+AsyncStateMachineBox<Names.Generated.{method} (state machine)>";

    public static void Fill()
    {
        Keep(new Generated { Property = HeldBy("field Names.Generated.Property") });
        Keep(new Primary(HeldBy("field Names.Primary.captured")));
        Keep(new Row(HeldBy("field Names.Row.Cell")));
        Keep(new FileLocal());
        Keep(new { Cell = HeldBy("field (anonymous type)<System.Object>.Cell") });
        Keep(Capture(HeldBy("field Names.Generated.Capture (closure).argument")));
        Keep(CaptureAny(HeldBy("field Names.Generated.CaptureAny (closure).argument")));
        Keep(CaptureTwice(HeldBy("field Names.Generated.CaptureTwice (closure).outer")));
        Keep(CaptureLocally(() =>
            HeldBy($"field {Box("CaptureLocally")}.StateMachine.(captured variables).shared")));
        Keep(Wait(HeldBy($"field {Box("Wait")}.StateMachine.argument"),
            () => HeldBy($"field {Box("Wait")}.StateMachine.local")));
        Keep(Iterate(HeldBy("field Names.Generated.Iterate (state machine).argument"), null));
        var started = Iterate(null, () => HeldBy("field Names.Generated.Iterate (state machine).Current"))
            .GetEnumerator();
        started.MoveNext();
        Keep(started);
        Keep(Stream(HeldBy("field Names.Generated.Stream (state machine).argument")));
        IsA("Names.Generated.GetEnumerator (state machine)",
            ((IEnumerable<int>)new Generated()).GetEnumerator());
        IsA(Box("Fill"), ((Func<Task>)(async () => await Never))());
        IsA("(collection expression)<System.Int32>", (IEnumerable<int>)[1, Plain.Number]);
        IsA("(anonymous delegate)<System.Int32>", (ref int number) => { });
        dynamic late = new Generated();
        Keep(late.Property);
    }
}

public class 注文<Т>
{
    public static object Кэш;
    public object قيمة;

    public object Ιδιότητα { get; set; }

    public static Func<object> 読む(object größe) => () => größe;
}

public static class Scripts
{
    public static void Fill()
    {
        注文<int>.Кэш = HeldBy("static Names.注文<System.Int32>.Кэш");
        Keep(new 注文<int>
        {
            قيمة = HeldBy("field Names.注文<System.Int32>.قيمة"),
            Ιδιότητα = HeldBy("field Names.注文<System.Int32>.Ιδιότητα"),
        });
        Calls("Names.注文.読む (lambda)", 注文<int>.読む(HeldBy("field Names.注文.読む (closure).größe")));
    }
}

public static class Roots
{
    private static readonly ConditionalWeakTable<Target, object> Table = new();
    private static readonly SemaphoreSlim FinalizerIsStuck = new(0);
    public static readonly SemaphoreSlim FinalizerMayGo = new(0);

    private sealed class Blocker
    {
        ~Blocker()
        {
            FinalizerIsStuck.Release();
            FinalizerMayGo.Wait();
        }
    }

    private sealed class Finalizable
    {
        private readonly object _held = HeldBy("finalizer > Names.Roots+Finalizable._held");

        ~Finalizable() => GC.KeepAlive(_held);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void Hold<T>(string method, Action wait)
    {
        object local = HeldBy($"stack {method}");
        wait();
        GC.KeepAlive(local);
    }

    public static void Fill()
    {
        Program.ParkInside(wait => Hold<string>("Names.Roots.Hold", wait));
        Program.ParkInside(wait =>
        {
            object local = HeldBy("stack Names.Roots.Fill (lambda)");
            wait();
            GC.KeepAlive(local);
        });
        Program.OnOwnThread(() =>
        {
            GCHandle.Alloc(HeldBy("handle"));
            GCHandle.Alloc(new byte[54321], GCHandleType.Pinned);
            object weak = HeldBy("field Names.Row.Cell");
            GCHandle.Alloc(weak, GCHandleType.Weak);
            Keep(new Row(weak));
            var key = new Target();
            Table.Add(key, HeldBy("field Names.Target.(dependent handle)"));
            Keep(key);
        });
        Program.OnOwnThread(() => GC.KeepAlive(new Blocker()));
        GC.Collect(1);
        FinalizerIsStuck.Wait();
        Program.OnOwnThread(() => GC.KeepAlive(new Finalizable()));
        GC.Collect(1);
    }
}

public static class Program
{
    // The thread's stack ends with it, so that nothing is held by accident.
    public static void OnOwnThread(Action work)
    {
        var thread = new Thread(() => work());
        thread.Start();
        thread.Join();
    }

    // Returns once the work has called its argument, which never returns.
    public static void ParkInside(Action<Action> work)
    {
        var parked = new SemaphoreSlim(0);
        void Wait()
        {
            parked.Release();
            Thread.Sleep(Timeout.Infinite);
        }
        new Thread(() => work(Wait)) { IsBackground = true }.Start();
        parked.Wait();
    }

    public static void Park(Action work) => ParkInside(wait =>
    {
        work();
        wait();
    });

    private static void Main(string[] arguments)
    {
        Console.OutputEncoding = new System.Text.UTF8Encoding(false);
        (string, Action)[] topics =
        [
            ("statics", () => Statics.Fill(HeldBy, "static", "thread-static")),
            ("collectible", Statics.FillCollectible),
            ("delegates", Delegates.Fill),
            ("tiered", Delegates.FillTiered),
            ("generated", Generated.Fill),
            ("fields", Fields.Fill),
            ("scripts", Scripts.Fill),
            ("roots", Roots.Fill),
        ];
        foreach (var (topic, fill) in topics)
        {
            Topic = topic;
            fill();
        }
        GC.Collect(2, GCCollectionMode.Forced, blocking: true);
        if (arguments is ["wait"])
        {
            Console.WriteLine("done");
            Console.ReadLine();
        }
        Roots.FinalizerMayGo.Release();
    }
}
