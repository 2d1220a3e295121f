// The part of names.cs on fields: inherited, in structs and in arrays.

using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using static Names.Expect;

namespace Names;

public class Base<T>
{
    private readonly object _hidden = HeldBy("field Names.Base<System.String>._hidden");
    protected byte Small;
    protected object Shadowed = HeldBy("field Names.Base<System.String>.Shadowed");
}

public class Middle : Base<string>
{
    protected byte Tiny;
}

public class Leaf : Middle
{
    protected new object Shadowed = HeldBy("field Names.Leaf.Shadowed");
}

public struct Wrapper<T>
{
    public byte Tag;
    public T Inner;
}

[InlineArray(3)]
public struct Three<T>
{
    private T _element;
}

[StructLayout(LayoutKind.Explicit)]
public struct Union
{
    [FieldOffset(0)] public long Number;
    [FieldOffset(8)] public object Reference;
}

public class Structs<T>
{
    public Pair Pair;
    public Wrapper<Wrapper<Pair>> Deep;
    public Wrapper<T> OfParameter;
    public KeyValuePair<DayOfWeek, object> Entry;
    public (int, string, object) Tuple;
    public Pair? Maybe;
    public List<object>.Enumerator Foreign;
    public System.Collections.Immutable.ImmutableArray<Mark> Immutable;
    public Three<object> Inline;
    public Three<Pair> InlinePairs;
    public Union Union;
    public volatile object Volatile;
}

public static class Fields
{
    public static void Fill()
    {
        Keep(new Leaf());
        static object In(string path) => HeldBy($"field Names.Structs<Names.Pair>.{path}");
        var structs = new Structs<Pair>();
        structs.Pair.First = In("Pair.First");
        structs.Pair.Second = In("Pair.Second");
        structs.Deep.Inner.Inner.Second = In("Deep.Inner.Inner.Second");
        structs.OfParameter.Inner.First = In("OfParameter.Inner.First");
        structs.Entry = new(DayOfWeek.Monday, In("Entry.value"));
        structs.Tuple.Item3 = In("Tuple.Item3");
        structs.Maybe = new Pair { Second = In("Maybe.value.Second") };
        var list = new List<object> { In("Foreign._current") };
        structs.Foreign = list.GetEnumerator();
        structs.Foreign.MoveNext();
        list.Clear();
        structs.Immutable = ImmutableCollectionsMarshal.AsImmutableArray((Mark[])In("Immutable.array"));
        structs.Inline[2] = In("Inline._element");
        structs.InlinePairs[1].First = In("InlinePairs._element.First");
        structs.InlinePairs[2].Second = In("InlinePairs._element.Second");
        structs.Union.Reference = In("Union.Reference");
        structs.Volatile = In("Volatile");
        Keep(structs);

        Keep(new Pair { First = HeldBy("field Names.Pair.First") });
        Keep(new object[] { null, HeldBy("field System.Object[].[]") });
        Keep(new object[,] { { null }, { HeldBy("field System.Object[,].[]") } });
        Keep(new Pair[] { default, new() { Second = HeldBy("field Names.Pair[].Second") } });
        Keep(new Pair[,] { { default, new() { First = HeldBy("field Names.Pair[,].First") } } });
        var nested = new Wrapper<Three<Pair>>[4];
        nested[3].Inner[2].Second =
            HeldBy("field Names.Wrapper<Names.Three<Names.Pair>>[].Inner._element.Second");
        Keep(nested);
        const string Entries = "System.Collections.Generic.Dictionary<System.Int32, Names.Pair>+Entry[]";
        Keep(new Dictionary<int, Pair> { [1] = new() { First = HeldBy($"field {Entries}.value.First") } });
        IsA("System.Int32[][]", new int[1][]);
        unsafe
        {
            IsA("(pointer)[]", new int*[1]);
        }
    }
}
