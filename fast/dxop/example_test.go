package dxop_test

import (
	"fmt"
	"log"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/dxop"
)

func ExampleLookup() {
	op, _ := dxop.Lookup(82)
	fmt.Println(op.Name, op.Function, op.Model, op.Stages.Has(abi.StagePixel), op.Stages.Has(abi.StageCompute))
	fmt.Println(dxop.Name(13), dxop.Name(4000))
	// Output:
	// Discard dx.op.discard 6.0 true false
	// Sin 4000
}

func ExampleModule_DeclareName() {
	var m dxop.Module
	for _, name := range []string{"Sin", "BufferLoad", "Cos"} {
		f, err := m.DeclareName(name, dxop.F32)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(name, "calls function", f)
	}
	fmt.Printf("%s", m.AppendLLVM(nil))
	// Output:
	// Sin calls function 1
	// BufferLoad calls function 2
	// Cos calls function 1
	// %dx.types.ResRet.f32 = type { float, float, float, float, i32 }
	// %dx.types.Handle = type { i8* }
	//
	// declare float @dx.op.unary.f32(i32, float) nounwind readnone
	// declare %dx.types.ResRet.f32 @dx.op.bufferLoad.f32(i32, %dx.types.Handle, i32, i32) nounwind readonly
}

func ExampleModule_Declare() {
	var m dxop.Module
	const isNaN = 8
	floats, err := m.Vector(dxop.F32, 6)
	if err != nil {
		log.Fatal(err)
	}
	f, err := m.Declare(isNaN, floats)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s: %s\n", m.AppendName(nil, f), m.AppendSignature(nil, f))
	_, err = m.Declare(isNaN, dxop.I32)
	fmt.Println(err)
	// Output:
	// dx.op.isSpecialFloat.v6f32: <6 x i1> (i32, <6 x float>)
	// illegal overload: i32 for "IsNaN"
}

func ExampleModule_Define() {
	var m dxop.Module
	pair, err := m.Struct("my.Pair", dxop.I32, dxop.F32)
	if err != nil {
		log.Fatal(err)
	}
	if _, err := m.Define("my.exchange", dxop.F16, pair, "i*OOb", dxop.NoUnwind); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s", m.AppendLLVM(nil))
	// Output:
	// %my.Pair = type { i32, float }
	//
	// declare %my.Pair @my.exchange.f16(i32, half*, half, i1) nounwind
}
