// Package importer opens samples and machines as people save them, and says what it
// chose in reading them.
package importer

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"spinscope/app/input"
	"spinscope/app/npy"
	"spinscope/app/store"
	"spinscope/physics/rbm"
	"spinscope/physics/spins"
	"spinscope/physics/work"
)

// Options settle what a file leaves open.
type Options struct {
	Geometry  string `json:"geometry" default:"auto" help:"auto, line, square, toric, honeycomb, or a size such as 16x8."`
	Zero      string `json:"zero" default:"up" help:"Whether a 0 bit is spin up (+1) or down."`
	BitOrder  string `json:"bit_order" default:"auto" help:"Where qubit 0 is in a bit string: left, or right as in Qiskit."`
	Width     *int   `json:"width,omitempty" help:"Bits in a row of a b8 file, or in a hex key."`
	Bases     string `json:"bases,omitempty" placeholder:"FILE" help:"A text file with the bases of each shot."`
	Array     string `json:"array,omitempty" placeholder:"NAME" help:"Which array or set of counts to read."`
	Units     string `json:"units" default:"auto" help:"Units of a machine trained elsewhere: spin or 01."`
	Transpose bool   `json:"transpose,omitempty" help:"Square weights are hidden × visible, as in QuCumber."`
}

// Validate checks what can be checked without the file.
func (o Options) Validate() error {
	_, err := geometryFor(o.Geometry, 0)
	return errors.Join(err, input.OneOf("zero", o.Zero, "up", "down"), input.OneOf("bit-order", o.BitOrder, "auto", "left", "right"),
		input.Optional("width", o.Width, 1, spins.MaxSites), input.OneOf("units", o.Units, "auto", "spin", "01"))
}

// File is what was read: samples, or a machine with its layout.
type File struct {
	Samples *spins.Samples
	Machine *rbm.Machine
	Layout  spins.Layout
	Run     *rbm.State
	Meta    *store.Meta
	Choices []string
	// Doubt is a question that must be answered before site numbers mean anything.
	Doubt error
}

// reading is one import under way.
type reading struct {
	Options
	File
	source *source
	name   string
}

func (r *reading) chose(choice string) { r.Choices = append(r.Choices, choice) }

// Open reads a file of any known kind. Its errors begin with the file's name.
func Open(ctx context.Context, crew work.Crew, path string, o Options) (*File, error) {
	var opened *File
	err := withFile(ctx, crew, path, func(s *source) (err error) {
		opened, err = read(s, path, o)
		return err
	})
	if err == nil && o.Bases != "" && opened.Samples != nil {
		err = withFile(ctx, crew.Silent(), o.Bases, func(s *source) error { return addBases(s, opened.Samples) })
		opened.Choices = append(opened.Choices, "bases from "+o.Bases)
	}
	if err != nil {
		return nil, err
	}
	return opened, nil
}

func withFile(ctx context.Context, crew work.Crew, path string, use func(*source) error) error {
	err := func() error {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer func() { _ = file.Close() }()
		status, err := file.Stat()
		if err != nil {
			return err
		}
		if !status.Mode().IsRegular() {
			return errors.New("it is not a plain file")
		}
		return use(&source{file: file, size: status.Size(), report: func(done float64) error { return crew.Report(ctx, done) }})
	}()
	var fault *input.Error
	switch {
	case err == nil || ctx.Err() != nil:
		return ctx.Err()
	case errors.As(err, &fault):
		return input.Refuse(fault.Flag, path+": "+fault.Message)
	case errors.Is(err, io.ErrUnexpectedEOF):
		return input.Refuse("", path+": it is cut off")
	default:
		return input.Refuse("", path+": "+store.Cause(err).Error())
	}
}

func read(s *source, name string, o Options) (*File, error) {
	r := &reading{Options: o, source: s, name: name}
	if err := r.dispatch(); err != nil {
		return nil, err
	}
	return &r.File, r.arrange()
}

func (r *reading) dispatch() error {
	if strings.HasSuffix(strings.ToLower(r.name), ".b8") { // its first bytes can be anything
		return r.readB8(io.NewSectionReader(r.source, 0, r.source.size))
	}
	stream, err := r.source.bytes()
	if err != nil {
		return err
	}
	head, _ := stream.Peek(4096)
	switch {
	case len(head) == 0:
		return errors.New("it is empty")
	case bytes.HasPrefix(head, []byte("PK\x03\x04")) || bytes.HasPrefix(head, []byte("PK\x05\x06")):
		return r.readArchive()
	case bytes.HasPrefix(head, []byte(npy.Magic)):
		return r.readNPY(stream)
	}
	text, err := r.source.text()
	if err != nil {
		return err
	}
	head, _ = text.Peek(4096)
	switch trimmed := bytes.TrimSpace(head); {
	case bytes.ContainsFunc(head, func(c rune) bool { return c < '\t' || c > '\r' && c < 0x1a }):
		if stream, err = r.source.bytes(); err != nil {
			return err
		}
		return r.readB8(stream)
	case bytes.HasPrefix(trimmed, []byte("{")) || bytes.HasPrefix(trimmed, []byte("[")):
		return r.readJSON(text)
	default:
		return r.readText()
	}
}

// source is a file that reports how far it has been read, and can be read again.
type source struct {
	file     io.ReaderAt
	size     int64
	position int64
	report   func(done float64) error
	gzipped  bool
}

func (s *source) ReadAt(p []byte, offset int64) (int, error) {
	if s.position>>20 != (offset+int64(len(p)))>>20 {
		if err := s.report(s.done()); err != nil {
			return 0, err
		}
	}
	s.position = offset + int64(len(p))
	return s.file.ReadAt(p, offset)
}

func (s *source) done() float64 { return min(1, float64(s.position)/float64(s.size)) }

// bytes starts from the beginning, and unpacks gzip.
func (s *source) bytes() (*bufio.Reader, error) {
	const buffer = 1 << 16
	raw := bufio.NewReaderSize(io.NewSectionReader(s, 0, s.size), buffer/4)
	magic, _ := raw.Peek(3)
	if s.gzipped = string(magic) == "\x1f\x8b\x08"; !s.gzipped {
		return raw, nil
	}
	unpacked, err := gzip.NewReader(raw)
	if err != nil {
		return nil, fmt.Errorf("its gzip header is damaged: %w", err)
	}
	return bufio.NewReaderSize(unpacked, buffer), nil
}

// text is bytes as UTF-8, whichever byte-order mark they have.
func (s *source) text() (*bufio.Reader, error) {
	stream, err := s.bytes()
	return bufio.NewReaderSize(transform.NewReader(stream, unicode.BOMOverride(transform.Nop)), 1<<16), err
}

// project refuses a file as soon as its beginning shows that the whole is past the limits.
func (s *source) project(rows, sites int) error {
	const allowance = 0.8 // the rest may compress less well
	return store.CheckSize("", max(float64(rows), allowance*float64(rows)/s.done()), float64(sites))
}
