// Package store writes Spinscope's own files, always atomically, and reads back what
// only they contain.
package store

import (
	"bufio"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Replace writes a file beside path and then renames it, so that a failure at any
// point leaves the earlier file whole.
func Replace(path string, write func(w io.Writer) error) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	earlier, err := os.Stat(path)
	if err == nil && !earlier.Mode().IsRegular() {
		return fmt.Errorf("cannot write %s: it is not a plain file", path)
	}
	temporary := filepath.Join(filepath.Dir(path), "."+rand.Text()+".partial")
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, Cause(err))
	}
	if earlier != nil {
		_ = file.Chmod(earlier.Mode()) // a private file stays private, where the disk has modes
	}
	buffer := bufio.NewWriterSize(file, 1<<18)
	if err = write(buffer); err == nil {
		err = errors.Join(buffer.Flush(), file.Sync())
	}
	if closing := file.Close(); err == nil {
		err = closing
	}
	if err == nil {
		err = os.Rename(temporary, path)
	}
	if err != nil {
		_ = os.Remove(temporary)
		return fmt.Errorf("cannot write %s: %w", path, Cause(err))
	}
	return nil
}

// Writable tries path before long work is spent on what should go there.
func Writable(path string) error {
	probe := errors.New("probe")
	if err := Replace(path, func(io.Writer) error { return probe }); !errors.Is(err, probe) {
		return err
	}
	return nil
}

// Cause strips the operation and path from a file error.
func Cause(err error) error {
	if pathError := (*fs.PathError)(nil); errors.As(err, &pathError) {
		return pathError.Err
	}
	return err
}

// ReplaceBytes is Replace for contents at hand.
func ReplaceBytes(path string, contents []byte) error {
	return Replace(path, func(w io.Writer) error {
		_, err := w.Write(contents)
		return err
	})
}

// Versioned begins every JSON document that the program stores.
type Versioned struct {
	Format  int    `json:"format"`
	Program string `json:"program"`
}

// Format is the version of the files that this program writes.
const Format = 1

// Version is the program's, set once at start-up.
var Version = "development"

// Current returns this program's stamp.
func Current() Versioned { return Versioned{Format, "Spinscope " + Version} }

// ErrNewer is a file that a later release wrote.
var ErrNewer = errors.New("it needs a newer Spinscope")

// Decode reads a stored document over the values already in it, unless it is too new.
func Decode[T any](contents []byte, document *T) error {
	var stamp Versioned
	if err := json.Unmarshal(contents, &stamp); err == nil && stamp.Format > Format {
		return fmt.Errorf("%w: it has format version %d, from %s, and this program reads up to %d", ErrNewer, stamp.Format, stamp.Program, Format)
	}
	if err := json.Unmarshal(contents, document); err != nil {
		return fmt.Errorf("it is damaged: %w", err)
	}
	return nil
}

// ReadJSON is Decode for a file.
func ReadJSON[T any](path string, document *T) error {
	contents, err := os.ReadFile(path)
	if err == nil {
		err = Decode(contents, document)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, Cause(err))
	}
	return nil
}

// WriteJSON stores a document.
func WriteJSON[T any](path string, document T) error {
	contents, err := json.MarshalIndent(document, "", "  ")
	if err != nil {
		return err
	}
	return ReplaceBytes(path, append(contents, '\n'))
}
