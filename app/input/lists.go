package input

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"spinscope/physics/info"
	"spinscope/physics/spins"
)

// List reads distinct whole numbers such as 0,1,4-7, from 0 to most.
func List(flag, text string, most int) (numbers []int, err error) {
	seen := map[int]bool{}
	for item := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || r == ' ' }) {
		first, last, isRange := strings.Cut(item, "-")
		if !isRange {
			last = first
		}
		from, to := Whole(first), Whole(last)
		if from < 0 || to < from || to > most {
			return nil, &Error{flag, fmt.Sprintf("%q is not a number or a range such as 4-7, within 0 to %d", item, most)}
		}
		for n := from; n <= to; n++ {
			if seen[n] {
				return nil, &Error{flag, fmt.Sprintf("%d is listed twice", n)}
			}
			seen[n], numbers = true, append(numbers, n)
		}
		if len(numbers) > spins.MaxSites {
			return nil, &Error{flag, "the list is too long"}
		}
	}
	if numbers == nil {
		return nil, &Error{flag, "must be a list such as 0,1,4-7"}
	}
	return numbers, nil
}

// Sites reads a list of columns and finds them in a layout. An empty list is every site.
func Sites(text string, layout spins.Layout) ([]int, error) {
	if text == "" {
		return spins.Range(layout.Sites()), nil
	}
	columns, err := List("sites", text, spins.MaxSites)
	if err != nil {
		return nil, err
	}
	sites, err := layout.Locate(columns)
	return sites, Bad("sites", err)
}

// Parts reads parts such as 52/55/76,53 and finds them in a layout.
func Parts(text string, layout spins.Layout) (parts [][]int, err error) {
	if strings.Count(text, "/") >= info.MaxParts {
		return nil, &Error{"parts", fmt.Sprintf("has more than %d parts", info.MaxParts)}
	}
	if _, err := List("parts", strings.ReplaceAll(text, "/", ","), spins.MaxSites); err != nil {
		return nil, err
	}
	for part := range strings.SplitSeq(text, "/") {
		columns, err := List("parts", part, spins.MaxSites)
		if err != nil {
			return nil, &Error{"parts", "has an empty part"}
		}
		sites, err := layout.Locate(columns)
		if err != nil {
			return nil, Bad("parts", err)
		}
		parts = append(parts, sites)
	}
	return parts, nil
}

// FormatList is the inverse of List.
func FormatList(numbers []int) string {
	items := make([]string, len(numbers))
	for i, n := range numbers {
		items[i] = strconv.Itoa(n)
	}
	return strings.Join(items, ",")
}

// FormatParts is the inverse of Parts, and leaves out empty parts.
func FormatParts(parts [][]int) string {
	items := make([]string, len(parts))
	for i, part := range parts {
		items[i] = FormatList(part)
	}
	return strings.Join(slices.DeleteFunc(items, func(item string) bool { return item == "" }), "/")
}
