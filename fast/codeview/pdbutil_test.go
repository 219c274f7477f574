package codeview_test

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/dxabi/dxabi/fast/codeview"
	gocmp "github.com/google/go-cmp/cmp"
)

var (
	recordStart = regexp.MustCompile(`(?m)^ *(0x[0-9A-F]+) \| (LF_\w+)`)
	dataMember  = regexp.MustCompile("- LF_MEMBER \\[name = `(.*)`, Type = .*, offset = (\\d+),")
	continued   = regexp.MustCompile(`- LF_INDEX continuation = (0x[0-9A-F]+)`)
	classHeader = regexp.MustCompile("(?s)\\] `(.*?)`\n.*field list: (\\S+).*sizeof (\\d+)")
)

// TestAgreesWithLLVM compares every struct's name, size and members with what
// llvm-pdbutil lists. DXABI_HOST_FILE names another PDB than the recorded one.
func TestAgreesWithLLVM(t *testing.T) {
	path := cmp.Or(os.Getenv("DXABI_HOST_FILE"), "../../corpus/host/renderer.pdb")
	if _, err := exec.LookPath("llvm-pdbutil"); err != nil && os.Getenv("DXABI_REQUIRE_COMPILERS") == "" {
		t.Skip(err)
	}
	output, err := exec.Command("llvm-pdbutil", "dump", "--types", path).Output()
	if err != nil {
		t.Fatal(err)
	}
	var want, got []string
	listing, members := strings.ReplaceAll(string(output), "\r", ""), map[string]string{}
	bodies := recordStart.Split(listing, -1)[1:]
	for i, start := range recordStart.FindAllStringSubmatch(listing, -1) {
		switch index, body := start[1], bodies[i]; start[2] {
		case "LF_FIELDLIST":
			for _, m := range dataMember.FindAllStringSubmatch(body, -1) {
				if m[1] != "" {
					members[index] += " " + m[1] + "@" + m[2]
				}
			}
			if next := continued.FindStringSubmatch(body); next != nil {
				members[index] += members[next[1]]
			}
		case "LF_STRUCTURE", "LF_CLASS", "LF_UNION", "LF_INTERFACE":
			if class := classHeader.FindStringSubmatch(body); !strings.Contains(body, "forward ref") {
				name := regexp.MustCompile(`^(.*:)?<(unnamed|anonymous)-[^:]*>$`).ReplaceAllString(class[1], "")
				want = append(want, name+" "+class[3]+members[class[2]])
			}
		}
	}
	pdb, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	structs, err := new(codeview.Reader).PDB(pdb, func([]byte, [][]byte) bool { return true })
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range structs {
		line := fmt.Sprint(s.Name, " ", s.Size)
		for _, m := range s.Members {
			if m.Name != "" && m.Name != "__vfptr" {
				line += fmt.Sprint(" ", m.Name, "@", m.Offset)
			}
		}
		got = append(got, line)
	}
	if diff := gocmp.Diff(want, got); diff != "" || len(want) == 0 {
		t.Errorf("-llvm-pdbutil +dxabi:\n%s", diff)
	}
	t.Log(len(got), "structs")
}
