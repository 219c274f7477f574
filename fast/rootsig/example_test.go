package rootsig_test

import (
	"fmt"
	"log"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/rootsig"
)

func ExampleParse() {
	rs, err := rootsig.Parse("CBV(b0), DescriptorTable(SRV(t2, numDescriptors=4))", rootsig.ParseOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(rs.Version, rs.Parameters[1].Type, rs.Parameters[1].Ranges[0].Count)

	_, err = rootsig.Parse("CBV(b0) SRV(t0)", rootsig.ParseOptions{})
	fmt.Println(err)
	// Output:
	// 1.1 table 4
	// 1:9: error: expected "," in the root signature, found "SRV"
}

func ExampleEncode() {
	blob, err := rootsig.Encode(&abi.RootSignature{
		Version:    abi.RootVersion10,
		Parameters: []abi.RootParameter{{Type: abi.ParameterCBV, Register: 7}},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d bytes, ending in % x\n", len(blob), blob[len(blob)-8:])
	// Output: 44 bytes, ending in 07 00 00 00 00 00 00 00
}

func ExampleDecoder_Decode() {
	blob := []byte{2, 0, 0, 0, 0, 0, 0, 0, 24, 0, 0, 0, 0, 0, 0, 0, 24, 0, 0, 0, 1, 0, 0, 0}
	var d rootsig.Decoder
	rs, err := d.Decode(blob)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(rs.Version, rs.Flags == abi.RootAllowInputLayout)
	d.Reset() // rs is no longer valid
	// Output: 1.1 true
}

func ExampleFormat() {
	rs, err := rootsig.Parse("cbv( space = 0, b1 ), staticsampler(s0, MAXLOD=2.50f),", rootsig.ParseOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(rootsig.Format(rs))
	// Output: CBV(b1), StaticSampler(s0, maxLOD=2.5) <nil>
}

func ExampleValidate() {
	rs, err := rootsig.Parse("DescriptorTable(SRV(t0, numDescriptors=4)), SRV(t3)", rootsig.ParseOptions{})
	if err != nil {
		log.Fatal(err)
	}
	for _, d := range rootsig.Validate(rs) {
		fmt.Println(d.Code, "at column", d.Pos.Column)
	}
	// Output: root-overlap at column 45
}

func ExamplePropose() {
	camera := abi.Resource{Name: "Camera", Class: abi.ClassCBV, Kind: abi.KindCBuffer, Count: 1}
	maps := abi.Resource{Name: "Maps", Class: abi.ClassSRV, Kind: abi.KindTexture2D, Count: 3}
	rs, err := rootsig.Propose([]*abi.Shader{
		{Stage: abi.StageVertex, Resources: []abi.Resource{camera}},
		{Stage: abi.StagePixel, Resources: []abi.Resource{camera, maps}},
	})
	if err != nil {
		log.Fatal(err)
	}
	text, err := rootsig.Format(rs)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(text)
	// Output:
	// RootFlags(DENY_HULL_SHADER_ROOT_ACCESS | DENY_DOMAIN_SHADER_ROOT_ACCESS | DENY_GEOMETRY_SHADER_ROOT_ACCESS), CBV(b0), DescriptorTable(SRV(t0, numDescriptors=3), visibility=SHADER_VISIBILITY_PIXEL)
}
