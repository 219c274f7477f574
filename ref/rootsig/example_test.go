package rootsig_test

import (
	"fmt"
	"log"

	"github.com/dxabi/dxabi/ref/rootsig"
)

func ExampleDecode() {
	blob := []byte{2, 0, 0, 0, 0, 0, 0, 0, 24, 0, 0, 0, 0, 0, 0, 0, 24, 0, 0, 0, 1, 0, 0, 0}
	rs, err := rootsig.Decode(blob)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(rs.Version, len(rs.Parameters), rs.Flags)
	// Output: 1.1 0 1
}
