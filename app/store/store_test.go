package store

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"spinscope/physics/check"
	"spinscope/physics/spins"
)

func TestAFailedWriteLeavesTheEarlierFile(t *testing.T) {
	path := check.File(t, "kept.npz", "earlier")
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	check.Says(t, WriteSamples(cancelled, path, spins.New(spins.NewLine(100), 10000), nil), "canceled")
	check.Says(t, Replace(path, func(w io.Writer) error {
		_, _ = w.Write(make([]byte, 1<<20))
		return syscall.ENOSPC
	}), "kept.npz")
	contents, err := os.ReadFile(path)
	check.OK(t, err)
	if files, _ := os.ReadDir(filepath.Dir(path)); string(contents) != "earlier" || len(files) != 1 {
		t.Errorf("the folder has %d files, and the earlier one %d bytes", len(files), len(contents))
	}
}

func TestReplacingKeepsLinksAndPrivacy(t *testing.T) {
	path := check.File(t, "private", "earlier")
	check.OK(t, os.Chmod(path, 0o600))
	check.OK(t, os.Symlink(path, path+".link"))
	check.OK(t, ReplaceBytes(path+".link", []byte("later")))
	if status, err := os.Stat(path); err != nil || status.Size() != 5 || status.Mode().Perm() != 0o600 {
		t.Errorf("%v, %v", status, err)
	}
}
