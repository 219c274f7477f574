package project

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Suggest asks whether the user meant the known word that is nearest to a mistyped
// one. It gives "" if none is near.
func Suggest(word string, known []string) string {
	const longest = 100 // The distance takes quadratic time.
	best, least := "", 2+len(word)/4
	for _, candidate := range known {
		if max(len(word), len(candidate)) > longest {
			continue
		}
		if distance := levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(candidate)); distance < least {
			best, least = candidate, distance
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf("did you mean %q?", best)
}

// someOf lists the first few of many names.
func someOf(names []string) string {
	const shown = 12
	if len(names) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
	}
	return strings.Join(names, ", ")
}
