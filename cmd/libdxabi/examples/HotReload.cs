// This makes the calls of hot_reload.cpp from C#, and prints the same. It needs unsafe code.
//
//   mcs -unsafe HotReload.cs
//   mono HotReload.exe material.hlsl
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Runtime.InteropServices;
using System.Text;

internal static unsafe class Dxabi
{
    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    public delegate int Include(IntPtr user, IntPtr path, out IntPtr data, out UIntPtr size);

    [StructLayout(LayoutKind.Sequential)]
    public struct Input
    {
        public IntPtr Name, Data;
        public UIntPtr Size;
        public IntPtr* Args;
        public UIntPtr ArgCount;
        public IntPtr Include, User;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Result
    {
        public uint Status;
        public IntPtr Text, Findings;
        public UIntPtr FindingCount;
        public IntPtr Shader, Baked;
        public UIntPtr BakedSize;
    }

    // This is the start of a dxabi_resource, which is only ever used through a pointer.
    [StructLayout(LayoutKind.Sequential)]
    public struct Resource
    {
        public fixed uint Before[5];
        public uint Space, Register, Count, Size;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Member
    {
        public uint Offset, Size, Elements, Unused;
        public IntPtr Field, Type;
    }

    [DllImport("dxabi", EntryPoint = "dxabi_reflect")]
    public static extern Result* Reflect(ref Input input);

    [DllImport("dxabi", EntryPoint = "dxabi_diff")]
    public static extern Result* Diff(ref Input before, ref Input after);

    [DllImport("dxabi", EntryPoint = "dxabi_free")]
    public static extern void Free(Result* result);

    [DllImport("dxabi", EntryPoint = "dxabi_lib_find_resource")]
    public static extern Resource* FindResource(IntPtr shader, byte[] name);

    [DllImport("dxabi", EntryPoint = "dxabi_lib_find_member")]
    public static extern int FindMember(IntPtr shader, Resource* resource, byte[] path, out Member member);

    [DllImport("dxabi", EntryPoint = "dxabi_lib_set")]
    public static extern int Set([In, Out] byte[] buffer, UIntPtr bufferSize, ref Member member, float[] values, UIntPtr valuesSize);

    public static byte[] Utf8(string text) => Encoding.UTF8.GetBytes(text + "\0");

    public static Input BakedInput(Result* result) => new Input { Data = result->Baked, Size = result->BakedSize };
}

// Pins keep arrays in place while the library reads them.
internal sealed class Pins : IDisposable
{
    private readonly List<GCHandle> handles = new List<GCHandle>();

    public IntPtr Add(Array array)
    {
        handles.Add(GCHandle.Alloc(array, GCHandleType.Pinned));
        return handles.Last().AddrOfPinnedObject();
    }

    public void Dispose() => handles.ForEach(handle => handle.Free());
}

internal sealed unsafe class Material : IDisposable
{
    private Dxabi.Result* current;
    private Dxabi.Resource* buffer; // This points into current.
    private byte[] constants = Array.Empty<byte>();

    public bool Reload(string path, IEnumerable<string> args)
    {
        Dxabi.Result* next = Reflect(path, args);
        bool accepted = Accept(next);
        if (accepted && current != null)
        {
            Dxabi.Input before = Dxabi.BakedInput(current), after = Dxabi.BakedInput(next);
            Dxabi.Result* changes = Dxabi.Diff(ref before, ref after);
            accepted = Accept(changes);
            Dxabi.Free(changes);
        }
        Dxabi.Free(accepted ? current : next);
        if (accepted)
        {
            current = next;
            buffer = Dxabi.FindResource(current->Shader, Dxabi.Utf8("Material"));
            Array.Resize(ref constants, buffer != null ? (int)buffer->Size : 0);
        }
        return accepted;
    }

    public void Set(string path, params float[] values)
    {
        var member = new Dxabi.Member();
        bool done = buffer != null && Dxabi.FindMember(current->Shader, buffer, Dxabi.Utf8(path), out member) != 0 &&
            Dxabi.Set(constants, (UIntPtr)constants.Length, ref member, values, (UIntPtr)(sizeof(float) * values.Length)) != 0;
        Console.WriteLine(done ? $"set {path} at {member.Offset}" : $"cannot set {path}");
    }

    public void Dispose() => Dxabi.Free(current);

    private static bool Accept(Dxabi.Result* result)
    {
        Console.Write(Marshal.PtrToStringUTF8(result->Text));
        return result->Status == 0;
    }

    private static Dxabi.Result* Reflect(string path, IEnumerable<string> args)
    {
        using (var pins = new Pins())
        {
            Dxabi.Include include = (IntPtr user, IntPtr name, out IntPtr data, out UIntPtr size) =>
            {
                data = IntPtr.Zero;
                size = UIntPtr.Zero;
                try
                {
                    byte[] bytes = File.ReadAllBytes(Marshal.PtrToStringUTF8(name));
                    data = pins.Add(bytes);
                    size = (UIntPtr)bytes.Length;
                    return 1;
                }
                catch (SystemException)
                {
                    return 0; // An exception must not pass through the library.
                }
            };
            byte[] source = File.ReadAllBytes(path);
            IntPtr[] words = args.Select(word => pins.Add(Dxabi.Utf8(word))).ToArray();
            var input = new Dxabi.Input
            {
                Name = pins.Add(Dxabi.Utf8(path)),
                Data = pins.Add(source),
                Size = (UIntPtr)source.Length,
                Args = (IntPtr*)pins.Add(words),
                ArgCount = (UIntPtr)words.Length,
                Include = Marshal.GetFunctionPointerForDelegate(include),
            };
            Dxabi.Result* result = Dxabi.Reflect(ref input);
            GC.KeepAlive(include);
            return result;
        }
    }
}

internal static class Program
{
    private static void Main(string[] args)
    {
        using (var material = new Material())
        {
            for (string line = Console.ReadLine(); line != null; line = Console.ReadLine())
            {
                string[] words = ("-T ps_6_0 " + line).Split((char[])null, StringSplitOptions.RemoveEmptyEntries);
                bool reloaded = material.Reload(args.FirstOrDefault() ?? "material.hlsl", words);
                Console.WriteLine(reloaded ? "reloaded" : "kept the old shader");
                material.Set("lights[1].color", 1, 1, 0);
                material.Set("roughness", 1);
            }
        }
    }
}
