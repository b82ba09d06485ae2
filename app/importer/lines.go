package importer

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"spinscope/physics/gf2"
	"spinscope/physics/spins"
)

const longestLine = 32 * spins.MaxSites

// spreadsheetError is a failed cell, which only looks like a comment.
var spreadsheetError = regexp.MustCompile(`^(N/A|DIV/0!|VALUE!|REF!|NAME\?|NUM!|NULL!)`)

// lines yields the lines that have something in them, without their comments.
type lines struct {
	scanner *bufio.Scanner
	number  int
	text    []byte
	comment string // the last whole-line comment, where NumPy puts its header
}

func (s *source) lines() (*lines, error) {
	text, err := s.text()
	l := &lines{scanner: bufio.NewScanner(text)}
	l.scanner.Buffer(make([]byte, 1<<16), longestLine)
	l.scanner.Split(splitLines)
	return l, err
}

// splitLines ends lines at LF, CRLF or CR.
func splitLines(data []byte, atEOF bool) (int, []byte, error) {
	for from := 0; from < len(data); from += 256 { // short looks, as either byte may never come
		window := data[from:min(from+256, len(data))]
		end := bytes.IndexByte(window, '\n')
		if cr := bytes.IndexByte(window, '\r'); cr >= 0 && (end < 0 || cr < end) {
			end = cr
		}
		if end < 0 {
			continue
		}
		if end += from; data[end] == '\r' && end+1 == len(data) && !atEOF {
			return 0, nil, nil
		} else if bytes.HasPrefix(data[end:], []byte("\r\n")) {
			return end + 2, data[:end], nil
		}
		return end + 1, data[:end], nil
	}
	if atEOF && len(data) > 0 {
		return len(data), data, nil
	}
	return 0, nil, nil
}

func (l *lines) next() bool {
	for l.scanner.Scan() {
		l.number++
		text, comment, _ := bytes.Cut(l.scanner.Bytes(), []byte("#"))
		if len(comment) > 0 && spreadsheetError.Match(comment) {
			text, comment = l.scanner.Bytes(), nil
		}
		for _, c := range text {
			if c > ' ' && c != ',' && c != ';' && c != '"' {
				l.text = text
				return true
			}
		}
		if len(comment) > 0 {
			l.comment = string(comment)
		}
	}
	return false
}

func (l *lines) err() error {
	if errors.Is(l.scanner.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("line %d is longer than %d bytes", l.number+1, longestLine)
	}
	return l.scanner.Err()
}

func (l *lines) fault(cause error) error { return fmt.Errorf("line %d: %w", l.number, cause) }

// separatorOf prefers the separators that cannot be part of a number.
func separatorOf(line []byte) byte {
	for _, separator := range []byte{';', '\t', ','} {
		if bytes.IndexByte(bytes.TrimRight(line, " \t,;"), separator) >= 0 {
			return separator
		}
	}
	return ' '
}

// span is a field's place in its line.
type span struct{ from, to int32 }

// split appends a line's fields. Blanks and quotes only set fields apart. gap is the number
// of the first field that follows an empty one between commas or semicolons, or 0.
func split(fields []span, line []byte, separator byte) (_ []span, gap int) {
	marks := 0 // separators since the last field
	for i := 0; i < len(line); {
		if c := line[i]; c <= ' ' || c == separator || c == '"' || c == '\'' || c == ',' || c == ';' {
			if c == separator && c > ' ' {
				marks++
			}
			i++
			continue
		}
		from := i
		for i++; i < len(line) && (line[i] > ',' && line[i] != ';' || line[i] == '+' || !endsField(line[i], separator)); {
			i++
		}
		if marks > 1 && gap == 0 {
			gap = len(fields)
		}
		fields, marks = append(fields, span{int32(from), int32(i)}), 0
	}
	return fields, gap
}

// endsField lets a comma stand in a number where something else separates them.
func endsField(c, separator byte) bool {
	return c <= ' ' || c == '"' || c == '\'' || c == ';' || c == ',' && separator != ';' && separator != '\t'
}

func words(line []byte, separator byte) (all []string) {
	fields, _ := split(nil, line, separator)
	for _, f := range fields {
		all = append(all, string(line[f.from:f.to]))
	}
	return all
}

var respell = strings.NewReplacer("−", "-", ",", ".", "\u00a0", "", "true", "1", "false", "0")

// number returns NaN for anything else.
func number(field string) float64 {
	x, err := strconv.ParseFloat(field, 64)
	if err != nil {
		if x, err = strconv.ParseFloat(respell.Replace(strings.ToLower(field)), 64); err != nil {
			return math.NaN()
		}
	}
	return x
}

// spellings remembers how a file writes its spins, which spares parsing each one.
type spellings [8]struct {
	text  string
	value byte
}

func (s *spellings) spin(field []byte) byte {
	last := field[len(field)-1]
	if len(field) == 1 && last-'0' <= 1 {
		return last - '0'
	}
	if len(field) == 2 && last == '1' && field[0] == '-' {
		return minusOne
	}
	known := &s[field[0]&7] // '+', '-', '0' and '1' differ here
	if known.text != string(field) {
		known.text, known.value = string(field), classify(number(string(field)))
	}
	return known.value
}

// appendBits adds a string of 0 and 1, and notSpin for any other character.
func appendBits(row, field []byte) []byte {
	for _, c := range field {
		row = append(row, min(c-'0', notSpin))
	}
	return row
}

func isBits(field string) bool    { return len(field) > 1 && strings.Trim(field, "01") == "" }
func isLetters(field string) bool { return strings.Trim(field, "XYZxyz") == "" }

// basisRows collects the bases of one shot after another.
type basisRows struct{ x, y []uint64 }

func (b *basisRows) add(letters []byte, sites int) error {
	if len(letters) != sites {
		return fmt.Errorf("%d bases for %d qubits", len(letters), sites)
	}
	first := len(b.x)
	for i, letter := range letters {
		basis := letter | 0x20 - 'x'
		if basis > 2 {
			return fmt.Errorf("%q is not one of the bases X, Y, Z", letter)
		}
		if i%64 == 0 {
			b.x, b.y = append(b.x, 0), append(b.y, 0)
		}
		b.x[first+i/64] |= uint64(1>>basis) << (i % 64)
		b.y[first+i/64] |= uint64(basis&1) << (i % 64)
	}
	return nil
}

func (b *basisRows) attach(s *spins.Samples) error {
	if rows := len(b.x) / s.Bits.Stride; rows != s.Rows && rows != 1 {
		return fmt.Errorf("it has bases for %d shots, and there are %d", rows, s.Rows)
	}
	s.Bases = &spins.Bases{X: gf2.Matrix{Words: b.x, Stride: s.Bits.Stride}, Y: gf2.Matrix{Words: b.y, Stride: s.Bits.Stride}}
	shareBases(s)
	return nil
}

// addBases reads a file with a line of letters for each shot, as QuCumber has.
func addBases(source *source, s *spins.Samples) error {
	l, err := source.lines()
	if err != nil {
		return err
	}
	var bases basisRows
	for l.next() && len(bases.x) <= len(s.Bits.Words) {
		letters := strings.Join(words(l.text, ','), "")
		if len(bases.x) == 0 && l.number < 10 && !isLetters(letters[:min(1, len(letters))]) {
			continue // a title or header
		}
		if err := bases.add([]byte(letters), s.Sites()); err != nil {
			return l.fault(err)
		}
	}
	if err := l.err(); err != nil {
		return err
	}
	return bases.attach(s)
}
