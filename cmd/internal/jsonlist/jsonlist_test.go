package jsonlist

import "testing"

func TestMeasure(t *testing.T) {
	for text, want := range map[string]Size{
		`{"a":1,"b":2}`:                   {},
		`[0,null,""]`:                     {3, 0, 3, 1},
		`[{"a": [1,2,3],"b":"[,"},{},[]]`: {7, 3, 3, 2},
		`["\",","\\",1]`:                  {3, 0, 3, 1},
		`]},[1,"\`:                        {2, 0, 2, 1},
	} {
		if got := Measure([]byte(text), "a"); got != want {
			t.Errorf("%s gives %v, want %v", text, got, want)
		}
	}
}
