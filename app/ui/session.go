package ui

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"sync"

	"spinscope/app/store"
	"spinscope/app/workspace"
)

// session is every form, as the next launch restores it.
type session struct {
	store.Versioned
	Tab   int          `json:"tab"`
	Toric toricForms   `json:"toric"`
	Ising isingForms   `json:"ising"`
	RBM   machineForms `json:"rbm"`
	Study studyForms   `json:"study"`

	writing             sync.Mutex
	stored, storedPrefs []byte
}

func sessionFile(space workspace.Workspace) string {
	return filepath.Join(string(space), "session.json")
}

func loadSession(space workspace.Workspace) (*session, error) {
	s := &session{Toric: newToricForms(), Ising: newIsingForms(), RBM: newMachineForms(), Study: newStudyForms(space)}
	err := workspace.Restore(sessionFile(space), s)
	s.Versioned = store.Current()
	return s, err
}

// remember takes a copy of the session and settings, and returns the function that stores
// what has changed. While a field holds no number, the last good session stays.
func (w *window) remember() func() {
	if size := w.Canvas().Size(); size.Width > 0 {
		w.settings.Width, w.settings.Height = size.Width, size.Height
	}
	s, path := w.session, sessionFile(w.settings.Workspace)
	w.settings.Versioned = store.Current()
	forms, _ := json.MarshalIndent(s, "", "  ")
	settings, _ := json.MarshalIndent(w.settings, "", "  ")
	return func() {
		s.writing.Lock()
		defer s.writing.Unlock()
		if forms != nil && !bytes.Equal(forms, s.stored) {
			logFailure(store.ReplaceBytes(path, forms))
			s.stored = forms
		}
		if settings != nil && !bytes.Equal(settings, s.storedPrefs) {
			logFailure(store.ReplaceBytes(workspace.SettingsFile(), settings))
			s.storedPrefs = settings
		}
	}
}
