package intern_test

import (
	"fmt"

	"github.com/dxabi/dxabi/ref/intern"
)

func ExampleInterner() {
	var names intern.Interner
	fmt.Println(names.Intern("sky"), names.Intern("sun"), names.Intern("sky"), names.String(2))
	// Output: 1 2 1 sun
}
