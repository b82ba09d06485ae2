package importer

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"spinscope/app/input"
	"spinscope/physics/spins"
)

// role is what a column of a text file holds.
type role uint8

const (
	spinColumn role = iota
	bitsColumn
	basisColumn
	ignoredColumn
	temperatureColumn
	betaColumn
	countColumn
	unnamedColumn // numbers at the edge that are not spins: temperatures, if they look it
)

// table is the plan for reading a text file, made from its first lines.
type table struct {
	firstLine int
	separator byte
	header    string
	roles     []role
	choices   []string
}

type line struct {
	number  int
	text    []byte
	comment string
}

func roleByName(name string) role {
	switch name = strings.ToLower(name); {
	case isTemperature(name):
		return temperatureColumn
	case name == "beta" || name == "β":
		return betaColumn
	case slices.Contains([]string{"count", "counts", "frequency", "occurrences", "num_occurrences"}, name):
		return countColumn
	case slices.Contains([]string{"index", "id", "shot", "sample", "step", "sweep", "label", "phase", "class", "energy", "magnetization", "magnetisation"}, name):
		return ignoredColumn
	}
	return spinColumn
}

// isData tells a row of data, even one with a slip in it, from a title or header.
func isData(l line) bool {
	fields := words(l.text, separatorOf(l.text))
	numbers, spinLike, foreign, countsUp := 0, 0, 0, true
	for i, field := range fields {
		x := number(field)
		countsUp = countsUp && x == number(fields[0])+float64(i)
		switch {
		case !math.IsNaN(x) || isBits(field):
			numbers++
			if classify(x) != notSpin || isBits(field) {
				spinLike++
			}
		case 4*(strings.Count(field, "0")+strings.Count(field, "1")) >= 3*len(field) && len(field) > 3:
			spinLike++
		case !isLetters(field):
			foreign++
		}
	}
	numbered := countsUp && (len(fields) > 2 || len(fields) > 0 && l.text[0] == ',') && (fields[0] == "0" || fields[0] == "1")
	return !numbered && (foreign == 0 && numbers > 0 || 2*spinLike > len(fields))
}

// plan finds where the data begin and what each column holds.
func plan(l *lines) (*table, error) {
	var head []line
	for size := 0; len(head) < 60 && (size < 1<<20 || len(head) < 6) && l.next(); size += len(l.text) {
		head = append(head, line{l.number, bytes.Clone(l.text), l.comment})
	}
	if err := l.err(); err != nil {
		return nil, err
	}
	first := slices.IndexFunc(head, isData)
	if first < 0 {
		return nil, errors.New("it has no rows of spins: expected 0/1 or ±1, a row to a line")
	}
	// Files of basis–outcome pairs begin with their number of qubits.
	if next := head[min(first+1, len(head)-1)].text; bytes.ContainsAny(next, "XYZ") && 2*number(string(bytes.TrimSpace(head[first].text))) == float64(len(words(next, ' '))) {
		first++
	}
	t := &table{firstLine: head[first].number, separator: separatorOf(head[first].text), header: head[first].comment}
	if first > 0 {
		t.header = string(head[first-1].text)
		t.choices = append(t.choices, fmt.Sprintf("the data begin on line %d", t.firstLine))
	}
	var cells [][]string
	for _, row := range head[first:] {
		cells = append(cells, words(row.text, t.separator))
	}
	t.roles = make([]role, len(cells[0]))
	if len(t.roles) == 0 {
		return nil, fmt.Errorf("line %d has no values", t.firstLine)
	}
	t.assign(slices.DeleteFunc(cells, func(row []string) bool { return len(row) != len(t.roles) }))
	return t, nil
}

// names splits the header into as many names as there are columns, or none. A name
// too few means that the first column is an index.
func (t *table) names() []string {
	names := words([]byte(t.header), t.separator)
	if t.separator != ' ' && strings.IndexByte(t.header, t.separator) >= 0 {
		names = strings.Split(t.header, string(t.separator))
		for i, name := range names {
			names[i], _, _ = strings.Cut(strings.Trim(name, " \"'"), " ") // "T (J)" is T
		}
		names = slices.DeleteFunc(names, func(name string) bool { return name == "" || name == "Unnamed:" })
	}
	switch len(t.roles) - len(names) {
	case 0:
		return names
	case 1:
		if t.header != "" && t.header[0] == t.separator || strings.Contains(t.header, "Unnamed:") || strings.HasPrefix(t.header, `""`) {
			return append([]string{"index"}, names...)
		}
	}
	return nil
}

func (t *table) assign(cells [][]string) {
	names := t.names()
	for c := range t.roles {
		most := func(holds func(row int, field string) bool) bool { // a slip must not change the role
			count := 0
			for row := range cells {
				if holds(row, cells[row][c]) {
					count++
				}
			}
			return 2*count >= len(cells)
		}
		if names != nil {
			t.roles[c] = roleByName(names[c])
		}
		switch start := number(cells[0][c]); {
		case t.roles[c] != spinColumn:
		case most(func(_ int, field string) bool { return isLetters(field) }):
			t.roles[c] = basisColumn
		case most(func(_ int, field string) bool { return isBits(field) }):
			t.roles[c] = bitsColumn
		case names != nil && len(cells) > 2 && !slices.ContainsFunc(cells, func(row []string) bool { return !math.IsNaN(number(row[c])) }):
			t.roles[c] = ignoredColumn // remarks
		case c == 0 && len(t.roles) > 1 && len(cells) > 2 && number(cells[len(cells)-1][0]) == start+float64(len(cells)-1) &&
			most(func(row int, field string) bool { return number(field) == start+float64(row) }) && (start == 0 || start == 1):
			t.roles[c] = ignoredColumn
			t.choices = append(t.choices, "column 1 is an index")
			continue
		}
		if t.roles[c] > basisColumn {
			t.choices = append(t.choices, fmt.Sprintf("column %d (%s) is not a spin", c+1, names[c]))
		}
	}
}

// atEdge reports whether a column could be an unnamed temperature.
func (t *table) atEdge(column int) bool {
	if len(t.roles) < 2 || slices.ContainsFunc(t.roles, func(r role) bool { return r >= temperatureColumn && r != countColumn }) || t.names() != nil && len(t.names()[column]) > 3 {
		return false
	}
	return column == len(t.roles)-1 || column == 0 || column == 1 && t.roles[0] == ignoredColumn
}

// siteOrder returns the spin columns in the order of the numbers in their names, if names
// such as q0, q1, q10, q2 have them out of order.
func (t *table) siteOrder() []int {
	var numbers []int
	prefixes := map[string]bool{}
	for c, name := range t.names() {
		if prefix := strings.TrimRight(name, "0123456789"); t.roles[c] == spinColumn {
			prefixes[prefix], numbers = true, append(numbers, input.Whole(name[len(prefix):]))
		}
	}
	if len(prefixes) != 1 || slices.IsSorted(numbers) || slices.Min(numbers) < 0 || slices.Contains(t.roles, bitsColumn) || slices.Contains(t.roles, basisColumn) {
		return nil
	}
	order := spins.Range(len(numbers))
	slices.SortStableFunc(order, func(a, b int) int { return numbers[a] - numbers[b] })
	return order
}
