package rootfile

import (
	"strings"
	"testing"
)

func TestEveryKindOfLineEndGivesTheSameResult(t *testing.T) {
	for _, end := range []string{"\n", "\r\n", "\r"} {
		text := strings.ReplaceAll("// version 1.0\nCBV(b0), // per frame\nSRV(t1) // last", "\n", end)
		rs, err := Read("a.rootsig", []byte(text), 0)
		if err != nil || len(rs.Parameters) != 2 || rs.Version.String() != "1.0" || rs.Parameters[1].Pos.Line != 3 {
			t.Errorf("%q: got %+v, %v", end, rs, err)
		}
		if !IsText([]byte(text)) {
			t.Errorf("%q: not recognized as a root signature", end)
		}
		_, err = Read("a.rootsig", []byte("// note"+end+"CBV(b0),"+end+"  SRV(b1)"+end), 0)
		if err == nil || !strings.HasPrefix(err.Error(), "a.rootsig:3:7:") {
			t.Errorf("%q: the error is %v", end, err)
		}
	}
}
