package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"spinscope/app/figure"
	"spinscope/app/input"
	"spinscope/app/store"
)

// Settings are the user's, whichever workspace is open.
type Settings struct {
	store.Versioned
	Workspace Workspace   `json:"workspace"`
	Theme     string      `json:"theme"`
	Width     float32     `json:"width"`
	Height    float32     `json:"height"`
	Recent    []string    `json:"recent"`
	Exports   string      `json:"exports"` // the folder last exported to
	Page      figure.Page `json:"page"`
}

// Home is the folder for the settings and the log.
func Home() string {
	folder, err := os.UserConfigDir()
	if err != nil {
		folder = os.TempDir()
	}
	return filepath.Join(folder, "spinscope")
}

// LoadSettings returns usable settings even beside an error.
func LoadSettings() (Settings, error) {
	home, _ := os.UserHomeDir()
	s := Settings{Workspace: Workspace(filepath.Join(home, "Spinscope")), Theme: "System", Width: 1280, Height: 800, Exports: home, Page: input.Defaults[figure.Page]()}
	err := errors.Join(os.MkdirAll(Home(), 0o777), Restore(SettingsFile(), &s))
	return s, err
}

// SettingsFile holds the settings.
func SettingsFile() string { return filepath.Join(Home(), "settings.json") }

// Remember puts a file at the head of the recent ones.
func (s *Settings) Remember(path string) {
	s.Recent = append([]string{path}, slices.DeleteFunc(slices.Clone(s.Recent), func(other string) bool { return other == path })...)
	s.Recent = s.Recent[:min(len(s.Recent), 8)]
}

// Restore reads a document that the window will write again. One that cannot be read is
// set aside first, and leaves the document as it was.
func Restore[T any](path string, document *T) error {
	err := store.ReadJSON(path, new(T))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return errors.Join(err, os.Rename(path, path+time.Now().Format(".2006-01-02-150405")))
	}
	return store.ReadJSON(path, document)
}
