package ui

import (
	"context"
	"errors"
	"image"
	"image/draw"
	"path/filepath"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"spinscope/app/figure"
	"spinscope/app/input"
	"spinscope/widgets"
)

// export saves figures, or the numbers behind them. Several get the name as a prefix.
func (w *window) export(figures []figure.Figure, command string) {
	if len(figures) == 0 {
		return
	}
	page, to := w.settings.Page, destination{w.settings.Exports, figures[0].Name}
	if len(figures) > 1 {
		to.name = strings.ToLower(strings.ReplaceAll(w.current().name, " ", "-"))
	}
	hint, preview := widgets.Note("Exports have a white background in any theme."), widgets.NewPicture()
	f := newForm(hint, func() error { return errors.Join(page.Validate(), to.check()) }, input.Hints[figure.Page]())
	format, size := f.choice("Format", "figure-format", &page.Format, "png", "svg", "pdf", "csv"), f.pick("Size", "figure-size", &page.Size, func() []option {
		return []option{{"single", "Single column"}, {"double", "Double column"}, {"slide", "Slide"}, {"custom", "Custom"}}
	})
	width, height := f.real("Width, mm", "figure-width", &page.Width), f.autoReal("Height, mm", "figure-height", &page.Height)
	dpi, bare := f.whole("DPI", "dpi", &page.DPI), f.check("Leave out the title", "figure-bare", &page.Bare)
	name := to.fields(w, f)
	drawn := figures[0].Drawable()
	f.changed = func() {
		picture := drawn && page.Format != "csv"
		showIf(drawn, format)
		showIf(picture, size, bare)
		showIf(picture && page.Size == "custom", width, height)
		showIf(picture && page.Format == "png", dpi)
		if f.Refresh(); drawn && page.Validate() == nil {
			preview.Set(previewOf(page, figures[0]))
		}
	}
	var m *modal
	f.submit = func() {
		w.settings.Page = page
		page, to := page, to
		pageFor := func(f figure.Figure) (figure.Page, figure.Figure) {
			own := page
			if !f.Drawable() {
				own.Format = "csv"
			}
			if len(figures) == 1 {
				f.Name = strings.TrimSuffix(to.name, "."+own.Format)
			} else {
				f.Name = to.name + "-" + f.Name
			}
			return own, f
		}
		var paths []string
		for _, f := range figures {
			own, named := pageFor(f)
			paths = append(paths, own.Path(to.folder, named.Name))
		}
		w.write(m, paths, func(ctx context.Context) (err error) {
			for i := 0; i < len(figures) && err == nil; i++ {
				own, named := pageFor(figures[i])
				err = errors.Join(own.Save(to.folder, named, command), ctx.Err())
			}
			return err
		})
	}
	content, room := fyne.CanvasObject(container.NewVBox(f.Container, hint)), fyne.NewSize(520, 240)
	if drawn {
		content, room = container.NewBorder(nil, nil, widgets.Sized(330, 100, content), nil, preview), fyne.NewSize(940, 560)
	}
	m = w.present("Export", "Cancel", content, room, strong("Save", f.run))
	f.load()
	f.changed()
	w.Canvas().Focus(name.Control.(fyne.Focusable))
}

// previewOf centres the page as it will be exported.
func previewOf(page figure.Page, f figure.Figure) widgets.Painter {
	return func(size fyne.Size, scale float32, _ bool) widgets.Painting {
		whole := image.NewRGBA(image.Rect(0, 0, int(size.Width*scale), int(size.Height*scale)))
		sheet := page.Preview(f, whole.Rect.Dx(), whole.Rect.Dy())
		draw.Draw(whole, sheet.Rect.Add(whole.Rect.Max.Sub(sheet.Rect.Max).Div(2)), sheet, image.Point{}, draw.Src)
		return widgets.Painting{Image: whole}
	}
}

// saveArchive asks where an .npz file goes.
func (w *window) saveArchive(title, name string, save func(ctx context.Context, path string) error) {
	to, hint := destination{w.settings.Exports, name}, widgets.Note("NumPy opens the file with numpy.load.")
	f := newForm(hint, to.check)
	field := to.fields(w, f)
	var m *modal
	f.submit = func() {
		path := filepath.Join(to.folder, strings.TrimSuffix(to.name, ".npz")+".npz")
		w.write(m, []string{path}, func(ctx context.Context) error { return save(ctx, path) })
	}
	m = w.present(title, "Cancel", container.NewVBox(f.Container, hint), fyne.NewSize(520, 240), strong("Save", f.run))
	f.load()
	w.Canvas().Focus(field.Control.(fyne.Focusable))
}
