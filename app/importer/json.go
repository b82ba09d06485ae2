package importer

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"spinscope/app/input"
	"spinscope/app/store"
	"spinscope/physics/spins"
)

const largestJSON = 1 << 31

// node is a JSON value and where it begins in the file.
type node struct {
	path, key string
	text      []byte
	offset    int
	width     int // Qiskit's memory_slots or num_bits, from the nearest object that has one
}

// each visits the members of an object or array, which is known to be valid.
func (n node) each(visit func(child node) error) error {
	decoder := json.NewDecoder(bytes.NewReader(n.text))
	_, err := decoder.Token()
	var raw json.RawMessage
	for i := 0; err == nil && decoder.More(); i++ {
		child := node{key: strconv.Itoa(i), width: n.width}
		if n.text[0] == '{' {
			key, _ := decoder.Token()
			child.key, _ = key.(string)
		}
		if err = decoder.Decode(&raw); err == nil {
			end := int(decoder.InputOffset())
			child.text, child.offset = n.text[end-len(raw):end], n.offset+end-len(raw)
			err = visit(child)
		}
	}
	return err
}

var (
	outcomePattern = regexp.MustCompile(`^(0x[0-9a-fA-F]+|(0b)?[01][01 ]*|[(\[].*[)\]])$`)
	numpyScalar    = regexp.MustCompile(`np\.\w+`)
	widthPattern   = regexp.MustCompile(`"(?:memory_slots|num_bits)"\s*:\s*(\d+)`)
	errStop        = errors.New("stop")
)

// candidates finds the counts and lists of shots in a document.
func (n node) candidates(depth int) (found []node) {
	if depth > 8 || n.text[0] != '{' && n.text[0] != '[' {
		return nil
	}
	holdsShots := depth == 0 || slices.Contains([]string{"measurements", "memory", "samples", "shots", "spins", "data", "bitstrings", "configurations"}, n.key)
	if match := widthPattern.FindSubmatch(n.text); match != nil {
		n.width = input.Whole(string(match[1]))
	}
	_ = n.each(func(child node) error {
		isNested := child.text[0] == '{'
		if n.text[0] == '[' && !isNested || n.text[0] == '{' && !isNested && child.text[0] != '[' && outcomePattern.MatchString(child.key) {
			if n.text[0] == '{' || holdsShots && (child.text[0] == '[' || child.text[0] == '"') {
				found = []node{n}
			}
			return errStop
		}
		child.path = strings.TrimPrefix(n.path+"."+child.key, ".")
		found = append(found, child.candidates(depth+1)...)
		return nil
	})
	// One experiment often has its shots, their counts and their probabilities side by side.
	own := func(c node) bool { return c.path == strings.TrimPrefix(n.path+"."+c.key, ".") }
	for _, redundant := range []string{"probabilities", "counts"} {
		isRedundant := func(c node) bool { return own(c) && strings.HasSuffix(strings.ToLower(c.key), redundant) }
		if slices.ContainsFunc(found, func(c node) bool { return own(c) && !isRedundant(c) && (redundant != "counts" || c.text[0] == '[') }) {
			found = slices.DeleteFunc(found, isRedundant)
		}
	}
	return found
}

func (r *reading) readJSON(stream io.Reader) error {
	var buffer bytes.Buffer
	for err := error(nil); !errors.Is(err, io.EOF); {
		if _, err = io.CopyN(&buffer, stream, 1<<22); err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if projected := float64(buffer.Len()) / r.source.done(); projected > largestJSON {
			return fmt.Errorf("it is about %.1f GB of JSON, and the limit is 2 GB: save it as .npy", projected/1e9)
		}
	}
	text := buffer.Bytes()
	lineAt := func(offset int) int { return 1 + bytes.Count(text[:offset], []byte("\n")) }
	if syntax := (*json.SyntaxError)(nil); !json.Valid(text) && errors.As(json.Unmarshal(text, new(json.RawMessage)), &syntax) {
		return fmt.Errorf("line %d: the JSON is damaged or cut off: %w", lineAt(int(syntax.Offset)), syntax)
	}
	trimmed := bytes.TrimLeft(text, " \t\r\n")
	found := node{text: trimmed, offset: len(text) - len(trimmed)}.candidates(0)
	var paths []string
	for _, n := range found {
		paths = append(paths, n.path)
	}
	chosen := slices.Index(paths, r.Array)
	switch {
	case len(found) == 0:
		return errors.New("it holds neither counts of outcomes nor a list of shots")
	case len(found) == 1 && r.Array == "":
		chosen = 0
	case chosen < 0:
		return input.Refuse("array", "choose one of "+strings.Join(paths[:min(20, len(paths))], ", "))
	}
	if found[chosen].path != "" {
		r.chose("array: " + found[chosen].path)
	}
	o := &outcomes{reading: r, node: found[chosen], lineAt: lineAt}
	return o.read()
}

// outcomes reads the members of one object of counts, or one list of shots.
type outcomes struct {
	*reading
	node
	lineAt    func(offset int) int
	spellings spellings
	row       []byte
	reversed  bool
}

// visit gives each member's outcome and how often it occurred.
func (o *outcomes) visit(use func(outcome []byte, copies float64) error) error {
	return o.each(func(member node) error {
		outcome, copies := bytes.Trim(member.text, `"`), 1.0
		if o.text[0] == '{' {
			outcome, copies = []byte(member.key), number(strings.Trim(string(member.text), `"`))
		}
		err := checkCount(member.text, copies)
		if err == nil {
			err = use(outcome, copies)
		}
		if err != nil {
			return fmt.Errorf("line %d: %w", o.lineAt(member.offset), err)
		}
		if member.offset>>18 == (member.offset+len(member.text)+8)>>18 {
			return nil
		}
		return o.source.report(float64(member.offset-o.offset) / float64(len(o.text)))
	})
}

func (o *outcomes) read() error {
	b, total, style := &rows{}, 0.0, ""
	err := o.visit(func(outcome []byte, copies float64) error {
		if style == "" {
			style = styleOf(outcome)
		}
		if total += copies; style != styleOf(outcome) {
			return fmt.Errorf("%.40q is not written like the first outcome", outcome)
		} else if style == "hex" || b.sites == 0 {
			b.sites = max(b.sites, len(o.parse(outcome, 0)))
		}
		return nil
	})
	if err != nil {
		return err
	}
	if style == "hex" {
		if o.Width != nil {
			o.width = *o.Width
		}
		if b.sites = max(b.sites, 1); o.width > 0 {
			b.sites = o.width
		} else {
			o.chose(fmt.Sprintf("width: %d, from the highest bit that is set", b.sites))
		}
	}
	if err := store.CheckSize("", total, float64(b.sites)); err != nil {
		return err
	}
	o.settleOrder(style)
	b.sawZero = style != "list"
	var repeats []int
	err = o.visit(func(outcome []byte, copies float64) error {
		row := o.parse(outcome, b.sites)
		if len(row) != b.sites {
			return fmt.Errorf("%.40q has %d values, where %d are expected", outcome, len(row), b.sites)
		}
		if o.reversed {
			slices.Reverse(row)
		}
		if copies == 0 {
			return nil
		}
		if bad, err := b.add(row); bad >= 0 {
			return fmt.Errorf("a value in %.40q %w", outcome, err)
		} else if err != nil {
			return err
		}
		repeats = append(repeats, int(copies))
		return nil
	})
	if err != nil {
		return err
	}
	if o.text[0] == '{' {
		b.expand(repeats)
	}
	return o.finish(b)
}

func styleOf(outcome []byte) string {
	switch {
	case bytes.HasPrefix(outcome, []byte("0x")):
		return "hex"
	case bytes.ContainsAny(outcome[:min(1, len(outcome))], "(["):
		return "list"
	case bytes.IndexByte(outcome, ' ') >= 0:
		return "spaced"
	default:
		return "binary"
	}
}

// settleOrder knows Qiskit by its hex, its spaces between registers and its result
// objects, and Braket by its names. Bare counts could come from either.
func (o *outcomes) settleOrder(style string) {
	path := strings.ToLower(o.path)
	switch {
	case o.BitOrder != "auto":
		o.reversed = o.BitOrder == "right"
	case style == "list" || strings.Contains(path, "measurement"):
	case style != "binary" || o.width > 0 || strings.Contains(path, "data.") || o.key == "memory":
		o.reversed = true
	case o.text[0] == '{':
		o.Doubt = input.Refuse("bit-order", o.name+": its keys do not say where qubit 0 is: choose right for Qiskit, or left for Braket")
		o.chose("bit order: not known")
		return
	}
	o.choseOrder(o.reversed)
}

// parse returns an outcome's values as written, with hex padded to width.
func (o *outcomes) parse(outcome []byte, width int) []byte {
	o.row = o.row[:0]
	switch styleOf(outcome) {
	case "hex":
		value, ok := new(big.Int).SetString(string(outcome[2:min(len(outcome), spins.MaxSites)]), 16)
		if !ok || value.Sign() < 0 {
			return bytes.Repeat([]byte{notSpin}, width)
		}
		for bit := max(value.BitLen(), width) - 1; bit >= 0; bit-- {
			o.row = append(o.row, byte(value.Bit(bit)))
		}
	case "list":
		if bytes.Contains(outcome, []byte("np.")) {
			outcome = numpyScalar.ReplaceAll(outcome, nil)
		}
		for field := range bytes.FieldsFuncSeq(outcome, func(c rune) bool { return c <= ')' || c == ',' || c == '[' || c == ']' }) {
			o.row = append(o.row, o.spellings.spin(field))
		}
	default:
		for register := range bytes.FieldsSeq(bytes.TrimPrefix(outcome, []byte("0b"))) {
			o.row = appendBits(o.row, register)
		}
	}
	return o.row
}
