package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"
)

// routeKey gives Escape and F1 to the window. Fyne's own controls swallow every key while
// they have the focus, which is why each is wrapped here.
func routeKey(focused fyne.CanvasObject, event *fyne.KeyEvent, own func(*fyne.KeyEvent)) {
	if event.Name != fyne.KeyEscape && event.Name != fyne.KeyF1 {
		own(event)
	} else if c := fyne.CurrentApp().Driver().CanvasForObject(focused); c != nil && c.OnTypedKey() != nil {
		c.OnTypedKey()(event)
	}
}

// Entry tells when it gets the focus.
type Entry struct {
	widget.Entry
	OnFocus func()
}

// NewEntry returns an entry of one line.
func NewEntry() *Entry {
	e := &Entry{}
	e.Wrapping = fyne.TextWrap(fyne.TextTruncateClip)
	e.ExtendBaseWidget(e)
	return e
}

// FocusGained implements fyne.Focusable.
func (e *Entry) FocusGained() {
	if e.Entry.FocusGained(); e.OnFocus != nil {
		e.OnFocus()
	}
}

// AcceptsTab lets Tab move on, even from several lines.
func (e *Entry) AcceptsTab() bool { return false }

// TypedKey implements fyne.Focusable.
func (e *Entry) TypedKey(event *fyne.KeyEvent) { routeKey(e, event, e.Entry.TypedKey) }

// Button is Fyne's button.
type Button struct{ widget.Button }

// NewButton returns a button, whose icon may be nil.
func NewButton(text string, icon fyne.Resource, tapped func()) *Button {
	b := &Button{widget.Button{Text: text, Icon: icon, OnTapped: tapped}}
	b.ExtendBaseWidget(b)
	return b
}

// QuietButton returns one with no background, and its text to the left.
func QuietButton(text string, icon fyne.Resource, tapped func()) *Button {
	b := NewButton(text, icon, tapped)
	if b.Importance = widget.LowImportance; text != "" {
		b.Alignment = widget.ButtonAlignLeading
	}
	return b
}

// TypedKey implements fyne.Focusable.
func (b *Button) TypedKey(event *fyne.KeyEvent) { routeKey(b, event, b.Button.TypedKey) }

// Select is Fyne's drop-down list.
type Select struct {
	widget.Select
	OnFocus func()
}

// NewSelect returns one with no options yet.
func NewSelect(placeHolder string) *Select {
	s := &Select{Select: widget.Select{PlaceHolder: placeHolder}}
	s.ExtendBaseWidget(s)
	return s
}

// FocusGained implements fyne.Focusable.
func (s *Select) FocusGained() {
	if s.Select.FocusGained(); s.OnFocus != nil {
		s.OnFocus()
	}
}

// TypedKey implements fyne.Focusable.
func (s *Select) TypedKey(event *fyne.KeyEvent) { routeKey(s, event, s.Select.TypedKey) }

// Check is Fyne's check box.
type Check struct {
	widget.Check
	OnFocus func()
}

// NewCheck returns one that is off.
func NewCheck(text string, changed func(bool)) *Check {
	c := &Check{Check: widget.Check{Text: text, OnChanged: changed}}
	c.ExtendBaseWidget(c)
	return c
}

// FocusGained implements fyne.Focusable.
func (c *Check) FocusGained() {
	if c.Check.FocusGained(); c.OnFocus != nil {
		c.OnFocus()
	}
}

// TypedKey implements fyne.Focusable.
func (c *Check) TypedKey(event *fyne.KeyEvent) { routeKey(c, event, c.Check.TypedKey) }

// Slider is Fyne's slider.
type Slider struct {
	widget.Slider
	OnFocus func()
}

// NewSlider returns one that moves from low to high in steps.
func NewSlider(low, high, step float64) *Slider {
	s := &Slider{Slider: widget.Slider{Min: low, Max: high, Step: step}}
	s.ExtendBaseWidget(s)
	return s
}

// FocusGained implements fyne.Focusable.
func (s *Slider) FocusGained() {
	if s.Slider.FocusGained(); s.OnFocus != nil {
		s.OnFocus()
	}
}

// TypedKey implements fyne.Focusable.
func (s *Slider) TypedKey(event *fyne.KeyEvent) { routeKey(s, event, s.Slider.TypedKey) }

// List is Fyne's list, of one line of text in each row.
type List struct{ widget.List }

// NewList returns a list that asks for its length and its rows as it needs them.
func NewList(length func() int, text func(row int) string) *List {
	l := &List{widget.List{
		Length:     length,
		CreateItem: func() fyne.CanvasObject { return &widget.Label{Truncation: fyne.TextTruncateEllipsis} },
		UpdateItem: func(row int, label fyne.CanvasObject) { label.(*widget.Label).SetText(text(row)) },
	}}
	l.ExtendBaseWidget(l)
	return l
}

// TypedKey implements fyne.Focusable.
func (l *List) TypedKey(event *fyne.KeyEvent) { routeKey(l, event, l.List.TypedKey) }
