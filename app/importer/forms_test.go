package importer

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"spinscope/app/input"
	"spinscope/app/npy"
	"spinscope/physics/check"
	"spinscope/physics/spins"
)

func parse(contents string, adjust ...func(*Options)) (*File, error) {
	o := input.Defaults[Options]()
	for _, f := range adjust {
		f(&o)
	}
	return read(&source{file: strings.NewReader(contents), size: int64(len(contents)), report: func(float64) error { return nil }}, "data", o)
}

// bitStrings writes samples as 0 for up and 1 for down.
func bitStrings(s *spins.Samples) (rows []string) {
	for row := range s.Rows {
		var text strings.Builder
		for site := range s.Sites() {
			text.WriteByte(byte('0' + s.Bits.Row(row).Bit(site)))
		}
		rows = append(rows, text.String())
	}
	return rows
}

func gzipped(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return packed.String()
}

func array(descr string, fortran bool, shape, body string) string {
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }\n", descr, map[bool]string{false: "False", true: "True"}[fortran], shape)
	return npy.Magic + "\x01\x00" + string(binary.LittleEndian.AppendUint16(nil, uint16(len(header)))) + header + body
}

func doubles(values ...float64) (body string) {
	for _, x := range values {
		body += string(binary.LittleEndian.AppendUint64(nil, math.Float64bits(x)))
	}
	return body
}

func archive(namesAndContents ...string) string {
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	for pair := range slices.Chunk(namesAndContents, 2) {
		entry, _ := w.Create(pair[0])
		_, _ = entry.Write([]byte(pair[1]))
	}
	_ = w.Close()
	return packed.String()
}

const (
	clean      = "0 1 1\n1 0 0\n1 0 0\n0 0 1\n"
	cleanBytes = "\x00\x01\x01\x01\x00\x00\x01\x00\x00\x00\x00\x01"
)

var cleanRows = []string{"011", "100", "100", "001"}

func forms() map[string]string {
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	spelled := func(up, down, separator string) string {
		return strings.NewReplacer("0", up, "1", down, " ", separator).Replace(clean)
	}
	return map[string]string{
		"clean":               clean,
		"no last newline":     strings.TrimSpace(clean),
		"spins":               spelled("1", "-1", " "),
		"signed":              spelled("+1", "-1", "\t"),
		"reals":               spelled("1.0", "-1.0", ", "),
		"savetxt":             spelled("1.000e+00", "-1.000e+00", " "),
		"decimal commas":      spelled("1,0", "-1,0", ";"),
		"true minus":          spelled("1", "−1", "   "),
		"booleans":            spelled("False", "True", ","),
		"quoted":              spelled(`"0"`, `"1"`, ","),
		"bit strings":         spelled("0", "1", ""),
		"BOM and CRLF":        "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":                  strings.ReplaceAll(clean, "\n", "\r"),
		"UTF-16":              wide,
		"comments and blanks": "# shots\n\n" + strings.Replace(clean, "\n", " # first\n\n,,\n", 1) + "\n\n",
		"title and header":    "Run 7 of 12, 4 K\nq0 q1 q2\n" + clean,
		"joined files":        "a b c\n0 1 1\n1 0 0\na b c\n1 0 0\n0 0 1\n",
		"trailing separators": strings.ReplaceAll(spelled("0", "1", ";"), "\n", ";\n"),
		"pandas":              ",0,1,2\n0,0,1,1\n1,1,0,0\n2,1,0,0\n3,0,0,1\n",
		"pandas, shuffled":    ",a,b,c\n7,0,1,1\n1,1,0,0\n0,1,0,0\n5,0,0,1\n",
		"pandas, no index":    "0,1,2\n" + spelled("0", "1", ","),
		"index, no header":    "0,0,1,1\n1,1,0,0\n2,1,0,0\n3,0,0,1\n",
		"label column":        "a,b,c,label\n0,1,1,1\n1,0,0,0\n1,0,0,1\n0,0,1,0\n",
		"names out of order":  "q10,q0,q2\n1,0,1\n0,1,0\n0,1,0\n1,0,0\n",
		"remarks":             "a,b,c,note\n0,1,1,ok\n1,0,0,ok\n1,0,0,redo\n0,0,1,ok\n",
		"counts as CSV":       "bits,count\n011,1\n100,2\n001,1\n",
		"gzip":                gzipped(clean),
		"JSON strings":        `["011", "100", "100", "001"]`,
		"JSON rows":           "[[1,-1,-1],\n [-1,1,1], [-1,1,1], [1,1,-1]]",
		"Qiskit, hex":         `{"0x6": 1, "0x1": 2, "0x4": 1}`,
		"Qiskit, spaced":      `{"1 10": 1, "0 01": 2, "1 00": 1, "0 00": 0}`,
		"Qiskit, result":      `{"results": [{"data": {"counts": {"110": 1, "001": 2, "100": 1}}, "header": {"memory_slots": 3, "creg_sizes": [["c", 3]]}}]}`,
		"Braket, counts":      `{"measurementProbabilities": {"011": 0.25}, "measurementCounts": {"011": 1, "100": 2, "001": 1}}`,
		"Braket, shots":       `{"measuredQubits": [0, 1, 2], "measurements": [[0,1,1],[1,0,0],[1,0,0],[0,0,1]]}`,
		"pytket":              `{"(0, 1, 1)": 1, "(1, 0, 0)": 2, "(np.uint8(0), np.uint8(0), np.uint8(1))": 1}`,
		"bool":                array("|b1", false, "4, 3", cleanBytes),
		"Fortran":             array("|i1", true, "4, 3", "\x01\xff\xff\x01\xff\x01\x01\x01\xff\x01\x01\xff"),
		"big-endian":          array(">i2", false, "4L, 3L", strings.NewReplacer("\x00", "\x00\x01", "\x01", "\xff\xff").Replace(cleanBytes)),
		"half precision":      array("<f2", false, "4, 3, 1", strings.NewReplacer("\x00", "\x00\x3c", "\x01", "\x00\xbc").Replace(cleanBytes)),
		"archive":             archive("note.npy", array("<f8", false, "", doubles(3)), "arr_0.npy", array("|u1", false, "4, 3", cleanBytes)),
	}
}

// sameRows ignores the order where counts have lost it.
func sameRows(contents string, got, want []string) bool {
	if strings.HasPrefix(contents, "{") {
		got, want = slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))
	}
	return slices.Equal(got, want)
}

func TestEveryFormGivesTheCleanResult(t *testing.T) {
	for name, contents := range forms() {
		if f, err := parse(contents); err != nil || f.Doubt != nil {
			t.Errorf("%s: %v", name, err)
		} else if got := bitStrings(f.Samples); !sameRows(contents, got, cleanRows) {
			t.Errorf("%s: %v", name, got)
		}
	}
}

func TestOptionsChangeTheReading(t *testing.T) {
	for _, test := range []struct {
		contents, first string
		adjust          func(*Options)
	}{
		{clean, "100", func(o *Options) { o.Zero = "down" }},
		{"011\n100\n", "110", func(o *Options) { o.BitOrder = "right" }},
		{`{"011": 2}`, "011", func(o *Options) { o.BitOrder = "left" }},
		{`{"0x1": 2}`, "10000", func(o *Options) { o.Width = new(5) }},
		{"\x06\x01\x01\x00", "011000001", func(o *Options) { o.Width = new(9) }},
		{`{"a": {"0x1": 1}, "b": {"0x2": 1}}`, "01", func(o *Options) { o.Array = "b" }},
		{array("|u1", true, "1, 2, 3", "\x01\x00\x01\x00\x00\x01"), "110001", func(*Options) {}},
		{"1 0 0\n0 0 0\n0 0 1\n\n1 1 1\n0 0 0\n0 0 0\n", "100000001", func(*Options) {}},
	} {
		if f, err := parse(test.contents, test.adjust); err != nil || bitStrings(f.Samples)[0] != test.first {
			t.Errorf("%q: %v, error %v", test.contents, f, err)
		}
	}
}

func TestTemperatureColumns(t *testing.T) {
	ladder := strings.Repeat("0.0 1 -1 1\n", 100) + strings.Repeat("0.1 -1 1 1\n", 100)
	for _, contents := range []string{ladder, "# T a b c\n" + ladder, "a,b,c,beta\n" + strings.Repeat("1,1,1,10\n", 200)} {
		f, err := parse(contents)
		check.OK(t, err)
		if f.Samples.Sites() != 3 || f.Samples.Temperatures[199] != 0.1 {
			t.Errorf("%.20q: %d sites at T = %g", contents, f.Samples.Sites(), f.Samples.Temperatures[199])
		}
	}
}

func TestBasesStayWithTheirShots(t *testing.T) {
	for _, contents := range []string{"2\nX 1 Z -1\nY -1 Y 1\n", "basis,outcome\nXZ,01\nyy,10\n"} {
		f, err := parse(contents)
		check.OK(t, err)
		s := f.Samples
		if got := spins.Letters(s.Bases.Of(0, []int{0, 1})) + spins.Letters(s.Bases.Of(1, []int{0, 1})); got != "xzyy" || !slices.Equal(bitStrings(s), []string{"01", "10"}) {
			t.Errorf("%q: %s, %v", contents, got, bitStrings(s))
		}
	}
}

func TestBareCountsLeaveTheirOrderInDoubt(t *testing.T) {
	f, err := parse(`{"011": 3}`)
	check.OK(t, err)
	check.Says(t, f.Doubt, "right for Qiskit")
}

func TestFaultsAreNamed(t *testing.T) {
	machine := []string{"weights.npy", array("<f8", false, "1, 2", doubles(1, 2)), "visible_bias.npy", array("<f8", false, "1,", doubles(0)), "hidden_bias.npy", array("<f8", false, "2,", doubles(0, 0))}
	packed := gzipped(strings.Repeat(clean, 1000))
	for contents, cause := range map[string]string{
		"":                            "empty",
		"only words\n":                "no rows of spins",
		clean + "0 1\n":               "line 5: 2 values",
		clean + "0 2 1\n":             `line 5: column 2: "2"`,
		clean + "0 1 2\n":             `line 5: column 3: "2"`,
		"a,b,c\n#DIV/0!,1,1\n0,1,1\n": "line 2: column 1",
		"0 1 O 1\n0 1 0 1\n":          "line 1: column 3",
		"0101\n01O1\n":                "line 2",
		"0101\n101\n0011\n":           "line 2",
		"0,,1,1\n0,1,1\n":             "line 1: value 2 is empty",
		clean + "1 -1 1\n":            "line 5: 0 and −1",
		"0 1 0.25\n1 0 0.25\n1 1 0.25\n0 0 0.25\n":                     "line 1: column 3",
		"bits,count\n01,0.5\n":                                         "probabilities",
		"{\n\"0x1\": 0.5}":                                             "line 2: 0.5 is not a count",
		`{"01": 1, "011": 1}`:                                          "3 values, where 2",
		"{\"01\": 1,\n":                                                "line 2: the JSON is damaged or cut off",
		`{"0x1": 1e15}`:                                                "past the limits",
		"bits,count\n01,1e15\n":                                        "past the limits",
		`{"a": {"0x1": 1}, "b": {"0x2": 1}}`:                           "choose one of a, b",
		packed[:len(packed)/2]:                                         "unexpected EOF",
		"\x00\x01\x02":                                                 "give the bits in a row",
		array("|O", false, "2,", ""):                                   "pickled",
		array("<c16", false, "2,", ""):                                 "not bool, integer or real",
		array("|i1", false, "4, 3", "\x01"):                            "cut off",
		array("|u1", false, "1, 2", "\x01\xff"):                        "row 0, site 1: 255",
		array("|i1", false, "1000000000, 1000", ""):                    "past the limits",
		array("|i1", false, "1, 1", "\x01\x01"):                        "more data after its array",
		archive("spins.npy", array("|i1", false, "1000000, 1000", "")): "cut off",
		archive(machine...):                                            "choose spin or 01",
		archive("meta.json", `{"format": 99}`):                         "format version 99",
		archive("a.npy", array("|u1", false, "4, 3", cleanBytes), "b.npy", array("|u1", false, "4, 3", cleanBytes)): "choose one of the arrays a, b",
	} {
		_, err := parse(contents)
		check.Says(t, err, cause)
	}
}

func TestMachinesOfEitherUnitsAndOrientation(t *testing.T) {
	biases := []string{"visible_bias.npy", array("<f8", false, "2,", doubles(0.1, -0.2)), "hidden_bias.npy", array("<f8", false, "1,", doubles(0.3))}
	for _, shape := range []string{"2, 1", "1, 2"} {
		f, err := parse(archive(append(biases, "weights.npy", array("<f8", false, shape, doubles(1, -2)))...), func(o *Options) { o.Units = "01" })
		check.OK(t, err)
		logP, _ := f.Machine.LogProbabilities()
		check.Near(t, "p(1, 0)/p(0, 0)", logP[1]-logP[0], 0.1+math.Log1p(math.Exp(1.3))-math.Log1p(math.Exp(0.3)), 1e-12)
	}
}
