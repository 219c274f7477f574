using System;
using System.Globalization;
using System.Runtime.InteropServices;

static unsafe partial class Program
{
    static readonly byte* ones = (byte*)Marshal.AllocHGlobal(256);

    static void Report(byte* start, byte* end)
    {
        long first = -1, count = 0, size = end - start;
        for (long bit = 8 * size - 1; bit >= 0; bit--)
        {
            if (((Marshal.ReadByte((IntPtr)start, (int)bit / 8) >> (int)(bit % 8)) & 1) != 0)
            {
                first = bit;
                count++;
            }
        }
        Marshal.Copy(new byte[size], 0, (IntPtr)start, (int)size);
        Console.WriteLine(first + " " + count + " " + size);
    }

    static void Main()
    {
        CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
        for (int i = 0; i < 256; i++) Marshal.WriteByte((IntPtr)ones, i, 0xff);
        int nan = 0x7fc00000;
        var frame = new usage.Frame
        {
            Time = 0.5,
            Lit = true,
            Halves = new usage.Half4(1.5f, -0.1f, 65520f, 1e-7f),
            More = new usage.Half2(*(float*)&nan, -1e-5f),
            Bias = -3,
            Mesh = 0xfabc,
        };
        usage.PaddedFloatArray2.At(ref frame.Weights, 0) = 1;
#if __MonoCS__
        usage.PaddedFloatArray2.At(ref frame.Weights, 1) = 2 * frame.Weights[0];
#else
        frame.Weights[1] = 2 * frame.Weights[0];
#endif
        for (int i = 0; i < sizeof(usage.Frame); i++) Console.Write(Marshal.ReadByte((IntPtr)(&frame), i).ToString("x2"));
        var uv = usage.SceneShader.InputElements[1];
        double time = frame.Time;
        Console.WriteLine($" {frame.Mesh} {frame.Bias} {time} {usage.SceneShader.FrameRegister} {uv.Semantic} {uv.Index} {uv.Format} {uv.Offset}");

        var lamp = new kit.Lamp { Kind = kit.LampKind.Spot, Flags = (uint)(kit.LampFlags.LampLit | kit.LampFlags.LampShadows) };
        Console.Write($"{(uint)lamp.Kind} {lamp.Flags} {kit.SharedConstants.MaxLamps} {kit.SharedConstants.Gain} {sizeof(kit.BlurShader.ParamsTaps8)}");
        foreach (var binding in kit.ToneShader.Bindings) Console.Write($" {binding.Name}:{binding.ShaderRegister}:{binding.RootParameter}");
        var normal = kit.OpaquePipeline.InputElements[1];
        Console.Write($" {normal.Format} {normal.Slot} {sizeof(kit.OpaquePipeline.VertexSlot1)}");
        Console.WriteLine($" {sizeof(kit.RaysShader.HitRecord)} {kit.ToneShader.RootSignature[0]}");
        Probes();
    }
}
