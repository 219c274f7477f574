package bench

import (
	"errors"
	"testing"

	"github.com/dxabi/dxabi/fast/container"
	refcontainer "github.com/dxabi/dxabi/ref/container"
)

// The work is to strip a container's reflection, add private data and sign it.

var privateData = make([]byte, 1000)

func editWithRef(data []byte) ([]byte, error) {
	file, err := refcontainer.Parse(data)
	if err != nil {
		return nil, err
	}
	b := file.Edit()
	b.Remove("STAT")
	b.Set("PRIV", privateData)
	edited, err := b.Bytes()
	return edited, errors.Join(err, refcontainer.Sign(edited))
}

func editWithFast() func([]byte) ([]byte, error) {
	var file container.File
	var b container.Builder
	var edited []byte
	return func(data []byte) (_ []byte, err error) {
		if err := file.Reset(data); err != nil {
			return nil, err
		}
		b.Load(&file)
		b.Remove("STAT")
		b.Set("PRIV", privateData)
		edited, err = b.Append(edited[:0])
		return edited, errors.Join(err, container.Sign(edited))
	}
}

func BenchmarkEditContainer(b *testing.B) {
	files := reflectFiles(b)
	b.Run("impl=ref", reflectBench(files, editWithRef))
	b.Run("impl=fast", reflectBench(files, editWithFast()))
}

func TestEditingAContainerDoesNotAllocate(t *testing.T) {
	noAllocs(t, reflectPass(t, reflectFiles(t), editWithFast()))
}
