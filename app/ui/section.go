package ui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"spinscope/widgets"
)

// section is a tab: a narrow column of forms, and views of results beside it.
type section struct {
	name    string
	w       *window
	content *fyne.Container
	column  *fyne.Container
	hint    *widget.Label
	views   *container.AppTabs
	all     []*view
}

// view is one page of a tab. It computes only while it is on screen.
type view struct {
	*pane
	name    string
	section *section
	item    *container.TabItem
	forms   []*form // shown with it; the last is its own
	compute func()
	dirty   bool
}

const columnWidth = 262

func newSection(w *window, name string) *section {
	s := &section{name: name, w: w, column: container.NewVBox(), hint: widgets.Note("Point at a field for a hint."), views: container.NewAppTabs()}
	s.views.OnSelected = func(*container.TabItem) {
		if w.tabs != nil && w.current() == s {
			s.arrive()
		}
	}
	left := widgets.Sized(columnWidth, 100, container.NewBorder(nil, widgets.Sized(10, 62, s.hint), nil, nil, container.NewVScroll(container.NewPadded(s.column))))
	s.content = container.NewBorder(nil, nil, container.NewHBox(left, widget.NewSeparator()), nil, s.views)
	return s
}

func (s *section) add(name string, p *pane, compute func(), forms ...*form) *view {
	v := &view{pane: p, name: name, section: s, item: container.NewTabItem(name, p.Container), forms: forms, compute: compute, dirty: true}
	s.all = append(s.all, v)
	s.views.Append(v.item)
	return v
}

func (s *section) current() *view { return s.all[max(0, s.views.SelectedIndex())] }

func (s *section) arrive() {
	v := s.current()
	s.column.Objects = nil
	for _, f := range v.forms {
		s.column.Objects = append(s.column.Objects, f.Container)
		if !f.filled {
			f.load()
		}
	}
	s.column.Refresh()
	if v.dirty {
		v.refresh()
	}
}

// step moves to the next or the previous view.
func (s *section) step(by int) {
	s.views.SelectIndex((s.views.SelectedIndex() + by + len(s.all)) % len(s.all))
}

func (v *view) onScreen() bool {
	w := v.section.w
	return w.tabs != nil && w.current() == v.section && v.section.current() == v
}

// refresh computes the view now if it is on screen, and otherwise when it next is.
func (v *view) refresh() {
	if v.dirty = !v.onScreen(); !v.dirty {
		if v.summary.Text == "" {
			v.say("Working…")
		}
		v.compute()
	}
}

// run is the menu's Run: the view's own button if it has one.
func (v *view) run() {
	if own := v.forms[len(v.forms)-1]; own.submit != nil {
		own.run()
	} else {
		v.refresh()
	}
}
