package importer

import (
	"archive/zip"
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"math/big"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"spinscope/app/input"
	"spinscope/app/npy"
	"spinscope/app/store"
	"spinscope/physics/check"
	"spinscope/physics/rbm"
	"spinscope/physics/spins"
	"spinscope/physics/work"
)

func TestMain(m *testing.M) {
	_, _ = flag.Set("rapid.seed", "1"), flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

// survives fails if a file is accepted as something that contradicts itself.
func survives(t *testing.T, contents string, adjust ...func(*Options)) {
	f, err := parse(contents, append(adjust, func(o *Options) { o.Units = "01" })...)
	if err != nil {
		return
	}
	if s := f.Samples; s != nil && (len(s.Bits.Words) != s.Rows*s.Bits.Stride || s.Temperatures != nil && len(s.Temperatures) != s.Rows) {
		t.Fatalf("%d rows in %d words, with %d temperatures", s.Rows, len(s.Bits.Words), len(s.Temperatures))
	}
	if m := f.Machine; m != nil && len(m.B()) != m.Hidden {
		t.Fatalf("%d hidden units with %d biases", m.Hidden, len(m.B()))
	}
}

func seed(f *testing.F, belongs func(contents string) bool) {
	for _, contents := range forms() {
		if belongs(contents) {
			f.Add(contents)
		}
	}
}

func FuzzText(f *testing.F) {
	seed(f, func(c string) bool { return !strings.ContainsAny(c[:1], "{[P") && !strings.HasPrefix(c, npy.Magic) })
	f.Add("2\nX 1 Z -1\nY -1 Y 1\n")
	f.Add("T a b\n0.5 1 -1\n0.5 1 1\n")
	f.Fuzz(func(t *testing.T, contents string) {
		survives(t, contents)
		_ = addBases(&source{file: strings.NewReader(contents), size: int64(len(contents)), report: func(float64) error { return nil }}, spins.New(spins.NewLine(2), 2))
	})
}

func FuzzJSON(f *testing.F) {
	seed(f, func(c string) bool { return strings.ContainsAny(c[:1], "{[") })
	f.Fuzz(func(t *testing.T, contents string) { survives(t, contents) })
}

func FuzzNPY(f *testing.F) {
	seed(f, func(c string) bool { return strings.HasPrefix(c, npy.Magic) })
	f.Fuzz(func(t *testing.T, contents string) { survives(t, contents) })
}

func FuzzB8(f *testing.F) {
	f.Add("\x06\x01\x01\x00", uint16(8))
	f.Fuzz(func(t *testing.T, contents string, width uint16) {
		survives(t, contents, func(o *Options) { o.Width = new(1 + int(width)) })
	})
}

// FuzzArchive changes one entry of our own files and zips them again, as a checksum would
// otherwise stop nearly every change.
func FuzzArchive(f *testing.F) {
	s, folder := spins.New(spins.NewLine(3), 2), f.TempDir()
	s.Bases, s.Temperatures = spins.RandomBases(2, 3, 1), []float64{1, 2}
	run := rbm.NewState(rbm.Settings{Method: rbm.PCD, Hidden: 2, Updates: 2, Batch: 1, Steps: 1, Starts: 1}, 3, "")
	run.Chains, run.Snapshots = []uint64{1}, []rbm.Snapshot{{Weights: make([]float32, 6)}}
	path := func(i int) string { return filepath.Join(folder, fmt.Sprint(i)) }
	check.OK(f, errors.Join(store.WriteSamples(f.Context(), path(0), s, nil), store.WritePacked(path(1), s, nil), store.WriteMachine(path(2), run.Current, s.Layout, &run, nil)))
	var files [3][]string
	for i := range files {
		index, err := zip.OpenReader(path(i))
		check.OK(f, err)
		for k, entry := range index.File {
			contents, err := fs.ReadFile(index, entry.Name)
			check.OK(f, err)
			files[i] = append(files[i], entry.Name, string(contents))
			f.Add(uint8(i), uint8(k), string(contents))
		}
		check.OK(f, index.Close())
	}
	f.Fuzz(func(t *testing.T, file, entry uint8, contents string) {
		entries := slices.Clone(files[file%3])
		entries[(2*int(entry)+1)%len(entries)] = contents
		survives(t, archive(entries...))
	})
}

// encoders write rows of bits in each format, without the importer's help.
var encoders = map[string]func(rows []string) string{
	"text": func(rows []string) string {
		return strings.NewReplacer("0", "1,", "1", "-1,").Replace(strings.Join(rows, "\r\n"))
	},
	"JSON list": func(rows []string) string { return `["` + strings.Join(rows, `","`) + `"]` },
	"JSON counts": func(rows []string) string {
		var members []string
		for _, row := range rows {
			members = append(members, fmt.Sprintf(`"0x%x": 1`, valueOf(row)))
		}
		return "{" + strings.Join(members, ",") + "}"
	},
	"npy": func(rows []string) string {
		return array("<i4", false, fmt.Sprint(len(rows), ",", len(rows[0])), strings.NewReplacer("0", "\x01\x00\x00\x00", "1", "\xff\xff\xff\xff").Replace(strings.Join(rows, "")))
	},
	"b8": func(rows []string) (packed string) {
		for _, row := range rows {
			digits := valueOf(row).FillBytes(make([]byte, (len(row)+7)/8))
			slices.Reverse(digits)
			packed += string(digits)
		}
		return packed
	},
}

func valueOf(row string) *big.Int {
	value := new(big.Int)
	for i, c := range row {
		value.SetBit(value, i, uint(c-'0'))
	}
	return value
}

func drawRows(t *rapid.T) []string {
	sites := rapid.IntRange(1, 200).Draw(t, "sites")
	return rapid.SliceOfN(rapid.StringOfN(rapid.RuneFrom([]rune("01")), sites, sites, -1), 1, 20).Draw(t, "rows")
}

func TestEveryParserRoundTrips(t *testing.T) {
	folder := t.TempDir()
	for name, encode := range encoders {
		rapid.Check(t, func(t *rapid.T) {
			rows, o := drawRows(t), input.Defaults[Options]()
			path := filepath.Join(folder, "data."+name)
			if o.Width = new(len(rows[0])); os.WriteFile(path, []byte(encode(rows)), 0o666) != nil {
				t.Fatal("cannot write")
			}
			if f, err := Open(context.Background(), work.Crew{}, path, o); err != nil || !sameRows(encode(rows), bitStrings(f.Samples), rows) {
				t.Fatalf("%s: %v", name, err)
			}
		})
	}
}

func TestOurArchivesRoundTrip(t *testing.T) {
	path := filepath.Join(t.TempDir(), "samples.npz")
	rapid.Check(t, func(t *rapid.T) {
		f, _ := parse(encoders["npy"](drawRows(t)))
		s := f.Samples
		s.Bases, s.Temperatures = spins.RandomBases(s.Rows, s.Sites(), 1), rapid.SliceOfN(rapid.Float64Range(0, 9), s.Rows, s.Rows).Draw(t, "temperatures")
		shareBases(s)
		for _, write := range []func() error{
			func() error { return store.WriteSamples(context.Background(), path, s, nil) }, func() error { return store.WritePacked(path, s, nil) },
		} {
			written := write()
			if back, err := Open(context.Background(), work.Crew{}, path, input.Defaults[Options]()); err != nil || written != nil || !reflect.DeepEqual(back.Samples, s) {
				t.Fatal(written, err)
			}
		}
	})
}

func BenchmarkImport(b *testing.B) {
	s := spins.New(spins.NewLine(100), 200_000)
	s.AddReadoutNoise(0.5, 1)
	bits := strings.Join(bitStrings(s), "\n")
	spelled := func(up, down string) string { return strings.NewReplacer("0", up, "1", down).Replace(bits) }
	for _, form := range [][2]string{
		{"text-bits", spelled("0 ", "1 ")}, {"text-spins", spelled("1,", "-1,")}, {"text-reals", spelled("1.000e+00 ", "-1.000e+00 ")}, {"bit-strings", bits},
		{"npy-int8", array("|i1", false, "200000, 100", strings.ReplaceAll(spelled("\x01", "\xff"), "\n", ""))},
	} {
		b.Run(form[0], func(b *testing.B) {
			path := check.File(b, "data", form[1])
			b.SetBytes(int64(len(form[1])))
			for b.Loop() {
				_, err := Open(b.Context(), work.Crew{}, path, input.Defaults[Options]())
				check.OK(b, err)
			}
		})
	}
}
