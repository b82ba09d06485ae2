package ui

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/storage"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"spinscope/app/input"
	"spinscope/widgets"
)

// modal is a dialog that Escape closes.
type modal struct {
	dialog.Dialog
	closed func()
}

// present shows content with a button that dismisses it, and any others.
func (w *window) present(title, dismiss string, content fyne.CanvasObject, size fyne.Size, others ...fyne.CanvasObject) *modal {
	d := dialog.NewCustomWithoutButtons(title, content, w.Window)
	d.SetButtons(append([]fyne.CanvasObject{widgets.NewButton(dismiss, nil, d.Hide)}, others...))
	return w.showDialog(d, size)
}

func (w *window) showDialog(d dialog.Dialog, size fyne.Size) *modal {
	m := &modal{Dialog: d}
	m.Show()
	m.SetOnClosed(func() {
		i := slices.Index(w.dialogs, m)
		if i < 0 {
			return
		}
		if w.dialogs = slices.Delete(w.dialogs, i, i+1); m.closed != nil {
			m.closed()
		}
	})
	w.dialogs = append(w.dialogs, m)
	m.Resize(size.Min(w.Canvas().Size().Max(fyne.NewSize(900, 560)).SubtractWidthHeight(30, 30)))
	return m
}

func wrapped(text string) *widget.Label {
	return &widget.Label{Text: text, Wrapping: fyne.TextWrapWord}
}

func strong(text string, tapped func()) *widgets.Button {
	b := widgets.NewButton(text, nil, tapped)
	b.Importance = widget.HighImportance
	return b
}

func (w *window) tell(title, message string) {
	w.present(title, "Close", wrapped(message), fyne.NewSize(520, 190))
}

func (w *window) confirm(title, message, yes string, act func()) {
	var m *modal
	m = w.present(title, "Cancel", wrapped(message), fyne.NewSize(520, 190), strong(yes, func() {
		m.Hide()
		act()
	}))
}

// complain shows an error, unless it is only that the user stopped something.
func (w *window) complain(err error) {
	if err != nil && !errors.Is(err, context.Canceled) {
		w.tell("That did not work", explained(err))
	}
}

// sentence gives a message its capital and full stop, unless it begins with a file's name.
func sentence(message string) string {
	letters := []rune(strings.TrimSuffix(message, ".") + ".")
	if first, _, _ := strings.Cut(message, " "); !strings.ContainsAny(first, "./\\") {
		letters[0] = unicode.ToUpper(letters[0])
	}
	return string(letters)
}

// explained words an error for the window, where a parameter is a field and not a flag.
func explained(err error) string {
	if faults := input.Faults(err); faults != nil && faults[0].Flag != "" {
		return sentence(strings.ReplaceAll(faults[0].Flag, "-", " ") + ": " + faults[0].Message)
	}
	return sentence(err.Error())
}

func (w *window) browse(d *dialog.FileDialog, near string) {
	if folder, err := storage.ListerForURI(storage.NewFileURI(near)); err == nil {
		d.SetLocation(folder)
	}
	d.SetView(dialog.ListView)
	w.showDialog(d, fyne.NewSize(820, 540))
}

func (w *window) chooseFile(use func(path string)) {
	near := w.settings.Exports
	if len(w.settings.Recent) > 0 {
		near = filepath.Dir(w.settings.Recent[0])
	}
	w.browse(dialog.NewFileOpen(func(file fyne.URIReadCloser, err error) {
		if w.complain(err); file != nil {
			logFailure(file.Close())
			use(file.URI().Path())
		}
	}, w.Window), near)
}

// path is an entry for a file or a folder, with a button to browse for one.
func (w *window) path(f *form, label, flag string, folder bool, value *string) *widgets.Field {
	field := f.text(label, flag, "", value)
	entry := field.Control.(*widgets.Entry)
	field.Control = container.NewBorder(nil, nil, nil, widgets.NewButton("", theme.FolderOpenIcon(), func() {
		if !folder {
			w.chooseFile(entry.SetText)
			return
		}
		w.browse(dialog.NewFolderOpen(func(chosen fyne.ListableURI, err error) {
			if w.complain(err); chosen != nil {
				entry.SetText(chosen.Path())
			}
		}, w.Window), *value)
	}), entry)
	return field
}

// destination asks for a folder and a name, as Fyne's save dialog empties the chosen file
// before the program hears of it.
type destination struct{ folder, name string }

func (d *destination) fields(w *window, f *form) *widgets.Field {
	f.explain("folder", "The folder is made if it does not exist.")
	f.explain("name", "The file's name, without its extension.")
	w.path(f, "Folder", "folder", true, &d.folder)
	return f.text("Name", "name", "", &d.name)
}

func checkFolder(folder string) error {
	if !filepath.IsAbs(folder) {
		return input.Refuse("folder", "must be a folder's full path")
	}
	return nil
}

func (d *destination) check() error {
	var name error
	if strings.TrimSpace(d.name) == "" || strings.ContainsAny(d.name, `/\:`) {
		name = input.Refuse("name", "must be a file name, without folders")
	}
	return errors.Join(checkFolder(d.folder), name)
}

// write asks before it replaces any of the paths, and then closes the dialog and saves.
func (w *window) write(m *modal, paths []string, save func(context.Context) error) {
	folder := filepath.Dir(paths[0])
	proceed := func() {
		m.Hide()
		w.settings.Exports = folder
		done := "Saved " + paths[0]
		if len(paths) > 1 {
			done = fmt.Sprintf("Saved %d files in %s", len(paths), folder)
		}
		w.chore("Saving", done, func(ctx context.Context) error {
			if err := os.MkdirAll(folder, 0o777); err != nil {
				return err
			}
			return save(ctx)
		})
	}
	var existing []string
	for _, path := range paths {
		if _, err := os.Lstat(path); err == nil {
			existing = append(existing, filepath.Base(path))
		}
	}
	if existing == nil {
		proceed()
		return
	}
	w.confirm("Replace?", "The folder already has "+strings.Join(existing, ", ")+".", "Replace", proceed)
}
