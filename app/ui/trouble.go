package ui

import (
	"errors"
	"io"
	"log"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"sync/atomic"

	"spinscope/app/workspace"
)

// trouble keeps a record for a user who has no terminal: a log, the trace of a crash, and a
// message from the system if there can be no window.
type trouble struct {
	log       string
	earlier   string // the record of a crash in the last run, if there was one
	noDisplay atomic.Bool
}

func watchForTrouble() *trouble {
	t := &trouble{log: filepath.Join(workspace.Home(), "log.txt")}
	logFailure(os.MkdirAll(workspace.Home(), 0o777))
	crash := filepath.Join(workspace.Home(), "crash.txt")
	if status, err := os.Stat(crash); err == nil && status.Size() > 0 {
		t.earlier = filepath.Join(workspace.Home(), "last-crash.txt")
		logFailure(os.Rename(crash, t.earlier))
	}
	if file, err := os.OpenFile(crash, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666); err == nil {
		logFailure(errors.Join(debug.SetCrashOutput(file, debug.CrashOptions{}), file.Close()))
	}
	if status, err := os.Stat(t.log); err == nil && status.Size() > 1<<20 {
		logFailure(os.Remove(t.log))
	}
	file, err := os.OpenFile(t.log, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	logFailure(err)
	log.SetOutput(watchedLog{t, file})
	return t
}

// watchedLog looks for the driver's failure in what Fyne logs, which is its only report of one.
type watchedLog struct {
	*trouble
	file io.Writer
}

func (l watchedLog) Write(line []byte) (int, error) {
	_, _ = l.file.Write(line)
	_, _ = os.Stderr.Write(line)
	switch text := string(line); {
	case strings.Contains(text, "window creation error") || strings.Contains(text, "failed to initialise"):
		l.noDisplay.Store(true) // the cause follows
	case l.noDisplay.Load() || strings.Contains(text, "DISPLAY environment") || strings.Contains(text, "Failed to open display"):
		message := "Spinscope cannot open its window, which needs a display with OpenGL 2.1. The commands work without one: see spinscope --help.\n\n" + text + "Log: " + l.log
		_, _ = os.Stderr.WriteString(message + "\n")
		alert(message)
		os.Exit(1)
	}
	return len(line), nil
}
