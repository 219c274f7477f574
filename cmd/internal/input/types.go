package input

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl"
)

// ErrTypesNeedSource is the mistake of asking for types where no source is read.
var ErrTypesNeedSource = fmt.Errorf("%w: --type reads HLSL source, and no input is that", ErrUsage)

// typeRequest reads NAME or NAME:RULES.
func typeRequest(text string) (hlsl.TypeRequest, error) {
	request := hlsl.TypeRequest{Name: text}
	if i := strings.LastIndexByte(text, ':'); i > 0 && text[i-1] != ':' { // "::" is a namespace's
		request.Name = text[:i]
		if request.Rules.UnmarshalText([]byte(strings.ToLower(text[i+1:]))) != nil || request.Rules > abi.RulesCBuffer {
			return request, fmt.Errorf("--type %s: the rules after ':' are cbuffer or structured", text)
		}
	}
	return request, nil
}

// soughtTypes lets any source of a run over many files lack a type that was asked for, as long
// as another has it.
type soughtTypes struct {
	mutex   sync.Mutex
	sources int
	absent  abi.Diagnostics // about the types that every source so far lacks
}

// hold notes which types one more source lacks, and gives list without those warnings.
func (t *soughtTypes) hold(list abi.Diagnostics, read bool) abi.Diagnostics {
	var absent, rest abi.Diagnostics
	for _, d := range list {
		if d.Code == hlsl.CodeAbsentType {
			absent = append(absent, d)
		} else {
			rest = append(rest, d)
		}
	}
	if !read {
		return rest
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.sources++
	if t.sources > 1 {
		var still abi.Diagnostics
		for _, d := range t.absent {
			if i := slices.IndexFunc(absent, func(e abi.Diagnostic) bool { return e.Message == d.Message }); i >= 0 {
				d.Fix = max(d.Fix, absent[i].Fix) // the same whichever came first
				still = append(still, d)
			}
		}
		absent = still
	}
	t.absent = absent
	return rest
}

// err is the refusal of the types that no source has, if there are any.
func (t *soughtTypes) err() error {
	var messages []string
	for _, d := range t.absent {
		messages = append(messages, strings.TrimSuffix(d.Message+" in any source; "+d.Fix, "; "))
	}
	if messages == nil {
		return nil
	}
	return fmt.Errorf("--type: %s", strings.Join(messages, "; "))
}
