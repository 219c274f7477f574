package hostgen

const csharpCheck = `private static void Check(Type type, string field, long offset, long size, long expectedSize)
{
    Check("the offset of " + type.Name + "." + field, (long)Marshal.OffsetOf(type, field), offset);
    Check("the size of " + type.Name + "." + field, size, expectedSize);
}

private static void Check(string what, long actual, long expected)
{
    if (actual != expected)
    {
        throw new InvalidOperationException(what + " is " + actual + ", but the shader has " + expected);
    }
}`

const csharpBool = `/// <summary>HLSL's bool, which takes four bytes. Zero is false.</summary>
[StructLayout(LayoutKind.Sequential)]
public struct %[1]s
{
    public uint Bits;

    public static implicit operator %[1]s(bool value) { return new %[1]s { Bits = value ? 1u : 0u }; }
    public static implicit operator bool(%[1]s value) { return value.Bits != 0; }
}`

const csharpHalf = `/// <summary>A 16-bit float. One made from a float is rounded to the nearest.</summary>
[StructLayout(LayoutKind.Sequential)]
public struct %[1]s
{
    public ushort Bits;

    public static unsafe implicit operator %[1]s(float value)
    {
        uint sign = (*(uint*)&value >> 16) & 0x8000u;
        uint bits = *(uint*)&value & 0x7fffffffu;
        if (bits >= 0x47800000u) // infinite or NaN
        {
            bits = bits > 0x7f800000u ? 0x7e00u : 0x7c00u;
        }
        else if (bits < 0x38800000u) // subnormal
        {
            value = *(float*)&bits + 0.5f;
            bits = *(uint*)&value & 0xffffu;
        }
        else
        {
            bits = (bits - 0x38000000u + 0xfffu + ((bits >> 13) & 1u)) >> 13;
        }
        return new %[1]s { Bits = (ushort)(sign | bits) };
    }
}`

// csharpArray has a setter, not an indexer that returns a reference. With that, a
// write to the array of a temporary copy, as in list[0].Weights[1] = 1, would
// compile and be lost. At takes its array by reference, which a temporary cannot give.
// Mono's mcs refuses a setter on a temporary, but not on a field of one, so it gets only At.
// DXABI_REF_INDEXERS is for programs that were written against the indexer with a reference.
const csharpArray = `[StructLayout(LayoutKind.Sequential)]
public unsafe struct %[1]s
{
    public const int Length = %[4]d;

    private fixed byte bytes[%[3]d];

#if DXABI_REF_INDEXERS // A write to a temporary copy compiles, and is lost.
    public ref %[2]s this[int i] { get { fixed (%[1]s* p = &this) return ref At(ref *p, i); } }
#elif __MonoCS__ // mcs would lose such a write through a setter too. Use At.
    public %[2]s this[int i] { get { return At(ref this, i); } }
#else
    public %[2]s this[int i] { get { return At(ref this, i); } set { At(ref this, i) = value; } }
#endif

    /// <summary>Element i of an array, to be changed in place.</summary>
    public static ref %[2]s At(ref %[1]s array, int i)
    {
        if (i < 0 || i >= Length) throw new IndexOutOfRangeException();
        fixed (byte* p = array.bytes) return ref *(%[2]s*)(p + i * %[5]d);
    }
}`

// csharpInlineArray serves for an array without padding. The compiler lets a part of
// an element be assigned, as in frame.View[3].X = 7, and refuses that on a temporary.
const csharpInlineArray = `[System.Runtime.CompilerServices.InlineArray(Length)]
public struct %[1]s
{
    public const int Length = %[3]d;

    private %[2]s element;

    /// <summary>Element i of an array, to be changed in place.</summary>
    public static ref %[2]s At(ref %[1]s array, int i) { return ref array[i]; }
}`

const csharpUnaligned = `[StructLayout(LayoutKind.Sequential)]
public unsafe struct %[1]s
{
    private fixed byte bytes[%[3]d];

    public static implicit operator %[1]s(%[2]s value) { return *(%[1]s*)&value; }

    public static implicit operator %[2]s(%[1]s bytes)
    {
        var value = default(%[2]s);
        *(%[1]s*)&value = bytes;
        return value;
    }
}`
