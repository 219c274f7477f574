package abi

import (
	"encoding/json"
	"fmt"
	"math/bits"
	"slices"
	"strconv"
)

type enum interface{ ~uint8 | ~uint32 }

// enumName spells v by its entry in names. Files may hold values that have no
// name yet; those are spelled as numbers, so that nothing is lost.
func enumName[E enum](names []string, v E) string {
	if uint64(v) < uint64(len(names)) && names[v] != "" {
		return names[v]
	}
	return strconv.FormatUint(uint64(v), 10)
}

// parseEnum is the inverse of enumName.
func parseEnum[E enum](names []string, what string, text []byte, v *E) error {
	if i := slices.Index(names, string(text)); i >= 0 && len(text) > 0 {
		*v = E(i)
		return nil
	}
	n, err := strconv.ParseUint(string(text), 10, 32)
	if err != nil || uint64(E(n)) != n {
		return fmt.Errorf("unknown %s %q", what, text)
	}
	*v = E(n)
	return nil
}

// flagNames lists the set bits of v, lowest first. A bit without a name is
// spelled as its position.
func flagNames[F ~uint32 | ~uint64](names []string, v F) []string {
	list := []string{}
	for rest := uint64(v); rest != 0; rest &= rest - 1 {
		list = append(list, enumName(names, uint8(bits.TrailingZeros64(rest))))
	}
	return list
}

// parseFlags reads a JSON list of what flagNames gives.
func parseFlags[F ~uint32 | ~uint64](names []string, what string, data []byte, v *F) error {
	var list []string
	if err := json.Unmarshal(data, &list); err != nil {
		return err
	}
	*v = 0
	for _, name := range list {
		var bit uint8
		if err := parseEnum(names, what, []byte(name), &bit); err != nil {
			return err
		}
		if F(1)<<bit == 0 {
			return fmt.Errorf("unknown %s %q", what, name)
		}
		*v |= 1 << bit
	}
	return nil
}
