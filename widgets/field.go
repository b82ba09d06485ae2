package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// Field is a labelled control, with room under it for what is wrong with its value.
type Field struct {
	widget.BaseWidget
	Label   string
	Control fyne.CanvasObject
	// OnAttention is called when the pointer comes over the field.
	OnAttention func()
	fault       *widget.Label
}

// NewField puts a label beside a control, or nothing if the label is empty.
func NewField(label string, control fyne.CanvasObject) *Field {
	f := &Field{Label: label, Control: control, fault: Note("")}
	f.fault.Importance = widget.DangerImportance
	f.fault.Hide()
	f.ExtendBaseWidget(f)
	return f
}

// Note is small, muted, wrapping text.
func Note(text string) *widget.Label {
	return &widget.Label{Text: text, Wrapping: fyne.TextWrapWord, Importance: widget.LowImportance, SizeName: theme.SizeNameCaptionText}
}

// Fault is what the field is marked with.
func (f *Field) Fault() string { return f.fault.Text }

// SetFault marks the field, or clears the mark, and reports whether that is a change.
func (f *Field) SetFault(message string) bool {
	if message == f.fault.Text {
		return false
	}
	f.fault.Hidden = message == ""
	f.fault.SetText(message)
	f.Refresh()
	return true
}

// CreateRenderer implements fyne.Widget.
func (f *Field) CreateRenderer() fyne.WidgetRenderer {
	const labelWidth = 108
	row := f.Control
	if f.Label != "" {
		row = container.NewBorder(nil, nil, Sized(labelWidth, 0, &widget.Label{Text: f.Label, Truncation: fyne.TextTruncateClip}), nil, f.Control)
	}
	return widget.NewSimpleRenderer(container.NewVBox(row, f.fault))
}

// MouseIn implements desktop.Hoverable.
func (f *Field) MouseIn(*desktop.MouseEvent) {
	if f.OnAttention != nil {
		f.OnAttention()
	}
}

// MouseMoved implements desktop.Hoverable.
func (f *Field) MouseMoved(*desktop.MouseEvent) {}

// MouseOut implements desktop.Hoverable.
func (f *Field) MouseOut() {}
