package fast_test

import (
	"os/exec"
	"strings"
	"testing"
)

func TestVetReportsACopiedReflector(t *testing.T) {
	if testing.Short() {
		t.Skip("runs go vet")
	}
	out, _ := exec.Command("go", "vet", "-copylocks", "./testdata/copied").CombinedOutput()
	for _, want := range []string{"Containers passes lock by value", "Sources passes lock by value"} {
		if !strings.Contains(string(out), want) {
			t.Errorf("go vet did not say %q:\n%s", want, out)
		}
	}
}
