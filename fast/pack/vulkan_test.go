package pack_test

import (
	"bytes"
	"errors"
	"testing"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/pack"
)

func TestVulkanBlocks(t *testing.T) {
	block := &abi.Resource{Name: "b", Kind: abi.KindTBuffer, Size: 16, Vulkan: abi.VulkanBinding{Type: abi.DescriptorStorageBuffer}, Fields: []abi.Field{
		{Name: "on", Type: abi.Type{Scalar: abi.ScalarUint32, Size: 4}},
		{Name: "bytes", Offset: 4, Type: abi.Type{Scalar: abi.ScalarUint8, Columns: 3, Size: 3}},
		{Name: "row", Offset: 8, Type: abi.Type{Scalar: abi.ScalarInt16, Columns: 2, Size: 4}},
	}}
	type value struct {
		On    bool
		Bytes [3]uint8
		Row   [1][2]int16
	}
	plan, err := pack.CompileResource[value](block)
	if err != nil {
		t.Fatal(err)
	}
	got := bytes.Repeat([]byte{9}, 16)
	err = plan.Write(got, &value{true, [3]uint8{2, 3, 4}, [1][2]int16{{5, 6}}})
	if want := []byte{1, 0, 0, 0, 2, 3, 4, 0, 5, 0, 6, 0, 0, 0, 0, 0}; err != nil || !bytes.Equal(got, want) {
		t.Errorf("got %v and %v, want %v", got, err, want)
	}

	block.Fields = append(block.Fields, abi.Field{Name: "rest", Offset: 12, Type: abi.Type{Scalar: abi.ScalarUint32, Dims: []uint32{0}, Stride: 4}})
	if _, err := pack.CompileResource[value](block); !errors.Is(err, pack.ErrNoLayout) {
		t.Errorf("an array of run-time length gives %v", err)
	}
}
