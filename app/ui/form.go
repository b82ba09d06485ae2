package ui

import (
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"spinscope/app/input"
	"spinscope/widgets"
)

// form binds controls to typed parameters. Their ranges and hints come from the parameters'
// own declarations.
type form struct {
	*fyne.Container
	hint     *widget.Label
	hints    []func(flag string) string
	validate func() error
	edited   func() // after any edit or load, to show the fields that apply
	changed  func() // after an edit that leaves the form valid
	submit   func() // on Return, and for the menu's Run

	target          *fyne.Container // where the next field goes
	fields          []boundField
	other           *widget.Label // for faults that belong to no field in view
	unfold          func()
	loading, filled bool
}

type boundField struct {
	*widgets.Field
	flag   string
	load   func()
	folded bool
}

func newForm(hint *widget.Label, validate func() error, hints ...func(string) string) *form {
	f := &form{hint: hint, hints: hints, validate: validate, target: container.NewVBox(), other: widgets.Note("")}
	f.other.Importance, f.other.Hidden = widget.DangerImportance, true
	f.Container = container.NewVBox(f.target, f.other)
	return f
}

// explain adds the hint of a field that no command has.
func (f *form) explain(flag, hint string) {
	f.hints = slices.Insert(f.hints, 0, func(asked string) string {
		if asked == flag {
			return hint
		}
		return ""
	})
}

func (f *form) bind(label, flag string, control fyne.CanvasObject, load func()) *widgets.Field {
	field := widgets.NewField(label, control)
	field.OnAttention = func() {
		for _, hints := range f.hints {
			if text := hints(flag); text != "" {
				f.hint.SetText(text)
				return
			}
		}
	}
	f.fields = append(f.fields, boundField{field, flag, load, f.target != f.Objects[0]})
	f.put(field)
	return field
}

// put adds objects without laying them out, as a field may still be given its control.
func (f *form) put(objects ...fyne.CanvasObject) {
	f.target.Objects = append(f.target.Objects, objects...)
}

// edit is how every control reports a change.
func (f *form) edit(set func()) {
	if f.loading {
		return
	}
	if set(); f.edited != nil {
		f.edited()
	}
	if f.valid() && f.changed != nil {
		f.changed()
	}
}

// load shows the parameters' present values.
func (f *form) load() {
	f.loading, f.filled = true, true
	for _, field := range f.fields {
		field.load()
	}
	if f.loading = false; f.edited != nil {
		f.edited()
	}
	f.valid()
}

// valid marks the fields that are wrong, and reports whether none is.
func (f *form) valid() bool { return f.mark(f.validate()) }

func (f *form) mark(err error) bool {
	faults, moved := input.Faults(err), false
	for _, field := range f.fields {
		message := ""
		if i := slices.IndexFunc(faults, func(e *input.Error) bool { return e.Flag == field.flag }); i >= 0 && field.Visible() {
			message, faults = sentence(faults[i].Message), slices.Delete(faults, i, i+1)
			if field.folded && f.unfold != nil {
				f.unfold()
			}
		}
		moved = field.SetFault(message) || moved
	}
	if len(faults) > 0 || !f.other.Hidden {
		if f.other.Hidden, moved = len(faults) == 0, true; len(faults) > 0 {
			f.other.Text = explained(faults[0])
		}
	}
	if moved {
		f.Refresh()
	}
	return err == nil
}

func (f *form) run() {
	if f.submit != nil && f.valid() {
		f.submit()
	}
}

func (f *form) entry(label, flag string, get func() string, set func(string)) *widgets.Field {
	e := widgets.NewEntry()
	e.OnChanged = func(text string) { f.edit(func() { set(text) }) }
	e.OnSubmitted = func(string) { f.run() }
	field := f.bind(label, flag, e, func() {
		if text := get(); text != e.Text {
			e.SetText(text)
		}
	})
	e.OnFocus = field.OnAttention
	return field
}

func (f *form) text(label, flag, placeholder string, value *string) *widgets.Field {
	field := f.entry(label, flag, func() string { return *value }, func(text string) { *value = text })
	field.Control.(*widgets.Entry).PlaceHolder = placeholder
	return field
}

func formatWhole(n int) string {
	if n == input.NotWhole {
		return ""
	}
	return strconv.Itoa(n)
}

func formatReal(x float64) string { return strconv.FormatFloat(x, 'g', -1, 64) }

func (f *form) whole(label, flag string, value *int) *widgets.Field {
	return f.entry(label, flag, func() string { return formatWhole(*value) }, func(text string) { *value = input.Whole(text) })
}

func (f *form) real(label, flag string, value *float64) *widgets.Field {
	return f.entry(label, flag, func() string { return formatReal(*value) }, func(text string) { *value = input.Real(text) })
}

// optional is a number, or a word such as "auto" that leaves it to the program.
func optional[T int | float64](f *form, label, flag, word string, value **T, parse func(string) T, format func(T) string) *widgets.Field {
	field := f.entry(label, flag, func() string {
		if *value == nil {
			return word
		}
		return format(**value)
	}, func(text string) {
		if *value = nil; !strings.EqualFold(strings.TrimSpace(text), word) {
			*value = new(parse(text))
		}
	})
	field.Control.(*widgets.Entry).PlaceHolder = "a number, or " + word
	return field
}

func (f *form) autoWhole(label, flag string, value **int) *widgets.Field {
	return optional(f, label, flag, "auto", value, input.Whole, formatWhole)
}

func (f *form) autoReal(label, flag string, value **float64) *widgets.Field {
	return optional(f, label, flag, "auto", value, input.Real, formatReal)
}

func (f *form) choice(label, flag string, value *string, options ...string) *widgets.Field {
	return f.pick(label, flag, value, func() []option {
		var all []option
		for _, name := range options {
			all = append(all, option{name, name})
		}
		return all
	})
}

type option struct{ id, name string }

// pick is a choice among options that come and go.
func (f *form) pick(label, flag string, id *string, options func() []option) *widgets.Field {
	var shown []option
	s := widgets.NewSelect("Choose…")
	s.OnChanged = func(string) {
		if i := s.SelectedIndex(); i >= 0 {
			f.edit(func() { *id = shown[i].id })
		}
	}
	field := f.bind(label, flag, s, func() {
		shown, s.Options, s.Selected = options(), nil, ""
		for _, o := range shown {
			name := o.name
			for n := 2; slices.Contains(s.Options, name); n++ { // a Select tells options apart by their text
				name = o.name + " (" + strconv.Itoa(n) + ")"
			}
			if s.Options = append(s.Options, name); o.id == *id {
				s.Selected = name
			}
		}
		s.Refresh()
	})
	s.OnFocus = field.OnAttention
	return field
}

func (f *form) check(label, flag string, value *bool) *widgets.Field {
	c := widgets.NewCheck(label, func(on bool) { f.edit(func() { *value = on }) })
	field := f.bind("", flag, c, func() { c.SetChecked(*value) })
	c.OnFocus = field.OnAttention
	return field
}

func (f *form) slider(flag string, value *float64, low, high, step float64, caption func() string) (*widgets.Field, *widgets.Slider) {
	s, label := widgets.NewSlider(low, high, step), &widget.Label{Truncation: fyne.TextTruncateEllipsis}
	s.OnChanged = func(x float64) {
		f.edit(func() { *value = x })
		label.SetText(caption())
	}
	field := f.bind("", flag, container.NewVBox(label, s), func() {
		s.Value = *value
		s.Refresh()
		label.SetText(caption())
	})
	s.OnFocus = field.OnAttention
	return field, s
}

func (f *form) heading(text string) {
	f.put(&widget.Label{Text: text, TextStyle: fyne.TextStyle{Bold: true}})
}

// advanced folds the fields that follow.
func (f *form) advanced() *widgets.Button {
	folded := container.NewVBox()
	folded.Hide()
	toggle := widgets.QuietButton("Advanced", theme.MenuExpandIcon(), nil)
	set := func(open bool) {
		if toggle.Icon, folded.Hidden = theme.MenuExpandIcon(), !open; open {
			toggle.Icon = theme.MenuDropDownIcon()
		}
		f.Refresh()
	}
	toggle.OnTapped, f.unfold = func() { set(folded.Hidden) }, func() { set(true) }
	f.put(toggle, folded)
	f.target = folded
	return toggle
}

// primary adds the button that runs the form, below every field.
func (f *form) primary(text string, run func()) *widgets.Button {
	f.submit = run
	b := f.button(text, f.run)
	b.Importance = widget.HighImportance
	return b
}

func (f *form) button(text string, tapped func()) *widgets.Button {
	b := widgets.NewButton(text, nil, tapped)
	f.Objects = append(f.Objects, b)
	return b
}

func showIf(visible bool, objects ...fyne.CanvasObject) {
	for _, o := range objects {
		if visible && !o.Visible() {
			o.Show()
		} else if !visible && o.Visible() {
			o.Hide()
		}
	}
}

// relist renews the choices, and leaves what is being typed alone.
func (f *form) relist() {
	f.loading = true
	for _, field := range f.fields {
		if _, isChoice := field.Control.(*widgets.Select); isChoice {
			field.load()
		}
	}
	f.loading = false
}
