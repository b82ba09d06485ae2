package store

import (
	"archive/zip"
	"bufio"
	"context"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"spinscope/app/npy"
	"spinscope/physics/rbm"
	"spinscope/physics/spins"
)

// Meta is an archive's meta.json.
type Meta struct {
	Versioned
	Kind   string        `json:"kind"` // samples or machine
	Layout *spins.Layout `json:"layout,omitempty"`
	// Made holds the parameters and seed behind the contents.
	Made     json.RawMessage `json:"made,omitempty"`
	Units    string          `json:"units,omitempty"`
	Training *rbm.State      `json:"training,omitempty"`
}

// writer adds entries to an archive, and remembers the first error.
type writer struct {
	archive *zip.Writer
	entry   io.Writer
	err     error
}

func writeArchive(path string, meta Meta, fill func(w *writer)) error {
	meta.Versioned = Current()
	text, err := json.MarshalIndent(meta, "", " ")
	if err != nil {
		return err
	}
	return Replace(path, func(file io.Writer) error {
		w := &writer{archive: zip.NewWriter(file)}
		w.begin("meta.json")
		w.write(text)
		if fill(w); w.err != nil {
			return w.err
		}
		return w.archive.Close()
	})
}

func (w *writer) begin(name string) {
	if w.err == nil {
		// A fixed date makes equal contents equal files.
		w.entry, w.err = w.archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store, Modified: time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)})
	}
}

func (w *writer) write(data []byte) {
	if w.err == nil {
		_, w.err = w.entry.Write(data)
	}
}

func (w *writer) array(name, descr string, shape ...int) {
	if w.begin(name + ".npy"); w.err == nil {
		w.err = npy.WriteHeader(w.entry, descr, shape...)
	}
}

func writeNumbers[T float32 | float64 | uint64](w *writer, values []T) {
	for block := range slices.Chunk(values, 1<<14) {
		if w.err == nil {
			w.err = binary.Write(w.entry, binary.LittleEndian, block)
		}
	}
}

func (w *writer) floats(name string, values []float64, shape ...int) {
	w.array(name, "<f8", shape...)
	writeNumbers(w, values)
}

func (w *writer) words(name string, values []uint64, shape ...int) {
	w.array(name, "<u8", shape...)
	writeNumbers(w, values)
}

// bytes writes rows × sites single bytes, given eight sites at a time.
func (w *writer) bytes(ctx context.Context, name, descr string, rows, sites int, eight func(row, site int) uint64) {
	w.array(name, descr, rows, sites)
	var block []byte
	for row := 0; row < rows && w.err == nil; row++ {
		end := len(block) + sites
		for site := 0; site < sites; site += 8 {
			block = binary.LittleEndian.AppendUint64(block, eight(row, site))
		}
		if block = block[:end]; end > 1<<16 || row == rows-1 {
			if w.write(block); w.err == nil {
				block, w.err = block[:0], ctx.Err()
			}
		}
	}
}

// Archive is an .npz file, ours or anyone's.
type Archive struct {
	zip  *zip.Reader
	Meta *Meta // nil unless we wrote it
}

// OpenArchive reads the index and meta.json.
func OpenArchive(file io.ReaderAt, size int64) (*Archive, error) {
	index, err := zip.NewReader(file, size)
	if err != nil {
		return nil, fmt.Errorf("the archive is damaged or cut off (%w)", err)
	}
	a := &Archive{zip: index}
	if entry, err := index.Open("meta.json"); err == nil {
		text, err := io.ReadAll(io.LimitReader(entry, 1<<24))
		if err != nil {
			return nil, fmt.Errorf("meta.json is damaged: %w", err)
		}
		a.Meta = &Meta{}
		if err := Decode(text, a.Meta); err != nil {
			return nil, err
		}
	}
	return a, nil
}

// Names lists the arrays.
func (a *Archive) Names() (names []string) {
	for _, file := range a.zip.File {
		if name, isArray := strings.CutSuffix(file.Name, ".npy"); isArray {
			names = append(names, name)
		}
	}
	return names
}

// Has reports whether an array is present.
func (a *Archive) Has(name string) bool { return slices.Contains(a.Names(), name) }

// Array begins to read an array, once its claimed size is known to be possible.
func (a *Archive) Array(name string) (*npy.Array, error) {
	i := slices.IndexFunc(a.zip.File, func(f *zip.File) bool { return f.Name == name+".npy" })
	if i < 0 {
		return nil, fmt.Errorf("it has no array %q, only %s", name, strings.Join(a.Names(), ", "))
	}
	entry, err := a.zip.File[i].Open()
	if err != nil {
		return nil, fmt.Errorf("array %q: %w", name, err)
	}
	array, err := npy.Open(bufio.NewReaderSize(entry, 1<<16))
	if err != nil {
		return nil, fmt.Errorf("array %q: %w", name, err)
	}
	const bestDeflate = 1032
	if claimed := array.Count() * float64(array.Size); claimed > min(float64(a.zip.File[i].UncompressedSize64), bestDeflate*float64(a.zip.File[i].CompressedSize64)) {
		return nil, fmt.Errorf("array %q claims the shape %v: %w", name, array.Shape, npy.ErrCut)
	}
	return array, nil
}

// Floats reads exactly count numbers in file order.
func (a *Archive) Floats(name string, count int) ([]float64, error) {
	return readExactly(a, name, count, (*npy.Array).Value)
}

// Words reads exactly count 64-bit words.
func (a *Archive) Words(name string, count int) ([]uint64, error) {
	return readExactly(a, name, count, (*npy.Array).Word)
}

func readExactly[T uint64 | float64](a *Archive, name string, count int, decode func(*npy.Array, []byte, int) T) ([]T, error) {
	array, err := a.Array(name)
	if err != nil {
		return nil, err
	}
	if array.Count() != float64(count) {
		return nil, fmt.Errorf("array %q has the shape %v, where %d values are needed", name, array.Shape, count)
	}
	values, err := npy.Read(array, count, func(block []byte, i int) T { return decode(array, block, i) })
	if err != nil {
		return nil, fmt.Errorf("array %q: %w", name, err)
	}
	return values, nil
}
