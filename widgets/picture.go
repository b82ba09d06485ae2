// Package widgets holds the parts of the window that know no physics.
package widgets

import (
	"fmt"
	"image"
	"log"
	"runtime/debug"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// Spot is the thing at one place in a picture.
type Spot struct {
	Text  string
	Index int
	X, Y  float64
}

// Painting is a finished picture. At may be nil.
type Painting struct {
	Image         *image.RGBA
	At            func(fyne.Position) (Spot, bool)
	Columns, Rows int
}

// Painter paints at device pixels, away from the UI goroutine.
type Painter func(size fyne.Size, scale float32, dark bool) Painting

// Picture shows the latest painting, and reads out what the pointer is over. At most one is
// painted at a time, and requests in between collapse into one.
type Picture struct {
	widget.BaseWidget
	OnTap    func(Spot)
	OnDrag   func(trail []Spot, began, secondary bool)
	OnScroll func(at Spot, steps float32)
	OnKey    func(fyne.KeyName)
	// Painting is the one on screen, and Painted counts those so far.
	Painting Painting
	Painted  int

	painter            Painter
	pointer            fyne.Position
	asked              request
	busy, outdated     bool
	pressed, secondary bool
	image              *canvas.Image
	readout            *canvas.Text
	plate, outline     *canvas.Rectangle
}

type request struct {
	size  fyne.Size
	scale float32
	dark  bool
}

// NewPicture returns a blank picture.
func NewPicture() *Picture {
	p := &Picture{image: &canvas.Image{ScaleMode: canvas.ImageScalePixels}, readout: canvas.NewText("", nil), plate: canvas.NewRectangle(nil), outline: &canvas.Rectangle{StrokeWidth: 1.5}}
	p.plate.Hide()
	p.outline.Hide()
	p.ExtendBaseWidget(p)
	return p
}

// Dark reports whether the theme in use is a dark one.
func Dark() bool {
	r, _, _, _ := theme.Color(theme.ColorNameBackground).RGBA()
	return r < 0x8000
}

// Set replaces what is painted.
func (p *Picture) Set(painter Painter) {
	p.painter, p.outdated = painter, true
	p.paint()
}

// Settled reports that the picture on screen is the latest.
func (p *Picture) Settled() bool { return !p.busy }

func (p *Picture) paint() {
	wanted := request{p.Size(), 1, Dark()}
	if windows := fyne.CurrentApp().Driver().AllWindows(); len(windows) > 0 {
		x, _ := windows[0].Canvas().PixelCoordinateForPosition(fyne.NewPos(1000, 0))
		wanted.scale = float32(x) / 1000
	}
	if p.busy || p.painter == nil || min(wanted.size.Width, wanted.size.Height) < 8 || wanted == p.asked && !p.outdated {
		return
	}
	p.busy, p.outdated, p.asked = true, false, wanted
	painter := p.painter
	go func() {
		painting, fault := tryPainter(painter, wanted)
		fyne.Do(func() {
			p.busy, p.Painting = false, painting
			if p.Painted++; fault == "" {
				p.image.Image = painting.Image
				p.image.Refresh()
				if p.readout.Text != "" { // what lies under the pointer may have changed
					p.readAt(p.pointer)
				}
			} else {
				p.say(fault)
			}
			p.paint()
		})
	}()
}

func tryPainter(painter Painter, r request) (painting Painting, fault string) {
	defer func() {
		if cause := recover(); cause != nil {
			fault = fmt.Sprint("This figure could not be drawn: ", cause)
			log.Printf("%s\n%s", fault, debug.Stack())
		}
	}()
	return painter(r.size, r.scale, r.dark), ""
}

// SpotAt returns what lies at a position.
func (p *Picture) SpotAt(position fyne.Position) (Spot, bool) {
	if p.Painting.At == nil {
		return Spot{}, false
	}
	return p.Painting.At(position)
}

func (p *Picture) readAt(position fyne.Position) {
	spot, found := p.SpotAt(position)
	if !found {
		spot = Spot{}
	}
	p.say(spot.Text)
}

func (p *Picture) say(text string) {
	if text == p.readout.Text {
		return
	}
	p.readout.Text, p.readout.Color, p.readout.TextSize = text, theme.Color(theme.ColorNameBackground), theme.TextSize()-1
	p.plate.FillColor, p.plate.CornerRadius, p.plate.Hidden = theme.Color(theme.ColorNameForeground), 4, text == ""
	size := p.readout.MinSize()
	p.plate.Move(fyne.NewPos(4, 3))
	p.plate.Resize(size.AddWidthHeight(12, 6))
	p.readout.Move(fyne.NewPos(10, 6))
	p.readout.Resize(size)
	p.plate.Refresh()
	p.readout.Refresh()
}

// MouseIn implements desktop.Hoverable.
func (p *Picture) MouseIn(e *desktop.MouseEvent) { p.MouseMoved(e) }

// MouseOut implements desktop.Hoverable.
func (p *Picture) MouseOut() {
	p.pressed = false
	p.say("")
}

// MouseMoved reads out the spot, and drags while a button is down.
func (p *Picture) MouseMoved(e *desktop.MouseEvent) {
	p.readAt(e.Position)
	// A quick stroke must not skip what lies between two events.
	way := e.Position.Subtract(p.pointer)
	steps := 1 + int(max(way.X, -way.X, way.Y, -way.Y)/4)
	var trail []Spot
	for i := 1; i <= steps && p.pressed; i++ {
		share := float32(i) / float32(steps)
		if passed, found := p.SpotAt(p.pointer.AddXY(share*way.X, share*way.Y)); found {
			trail = append(trail, passed)
		}
	}
	if p.pointer = e.Position; trail != nil && p.OnDrag != nil {
		p.OnDrag(trail, false, p.secondary)
	}
}

// MouseDown taps, and begins a drag.
func (p *Picture) MouseDown(e *desktop.MouseEvent) {
	p.pointer, p.pressed, p.secondary = e.Position, true, e.Button != desktop.MouseButtonPrimary
	if c := fyne.CurrentApp().Driver().CanvasForObject(p); c != nil && p.OnKey != nil {
		c.Focus(p)
	}
	spot, found := p.SpotAt(e.Position)
	if found && p.OnDrag != nil {
		p.OnDrag([]Spot{spot}, true, p.secondary)
	}
	if found && p.OnTap != nil && !p.secondary {
		p.OnTap(spot)
	}
}

// MouseUp ends a drag.
func (p *Picture) MouseUp(*desktop.MouseEvent) { p.pressed = false }

// Scrolled implements fyne.Scrollable.
func (p *Picture) Scrolled(e *fyne.ScrollEvent) {
	if spot, _ := p.SpotAt(e.Position); p.OnScroll != nil && e.Scrolled.DY != 0 {
		p.OnScroll(spot, e.Scrolled.DY/25)
	}
}

// Disabled keeps the Tab key away from pictures that take no keys.
func (p *Picture) Disabled() bool { return p.OnKey == nil }

// Enable implements fyne.Disableable.
func (p *Picture) Enable() {}

// Disable implements fyne.Disableable.
func (p *Picture) Disable() {}

// FocusGained outlines the picture.
func (p *Picture) FocusGained() {
	p.outline.StrokeColor = theme.Color(theme.ColorNamePrimary)
	p.outline.Show()
	p.outline.Refresh()
}

// FocusLost implements fyne.Focusable.
func (p *Picture) FocusLost() { p.outline.Hide() }

// TypedRune implements fyne.Focusable.
func (p *Picture) TypedRune(rune) {}

// TypedKey implements fyne.Focusable.
func (p *Picture) TypedKey(e *fyne.KeyEvent) {
	routeKey(p, e, func(e *fyne.KeyEvent) {
		if p.OnKey != nil {
			p.OnKey(e.Name)
		}
	})
}

// CreateRenderer implements fyne.Widget.
func (p *Picture) CreateRenderer() fyne.WidgetRenderer { return pictureRenderer{p} }

type pictureRenderer struct{ picture *Picture }

func (r pictureRenderer) Destroy()           {}
func (r pictureRenderer) MinSize() fyne.Size { return fyne.NewSize(40, 40) }
func (r pictureRenderer) Refresh()           { r.picture.paint() }

func (r pictureRenderer) Objects() []fyne.CanvasObject {
	return []fyne.CanvasObject{r.picture.image, r.picture.outline, r.picture.plate, r.picture.readout}
}

func (r pictureRenderer) Layout(size fyne.Size) {
	r.picture.image.Resize(size)
	r.picture.outline.Resize(size)
	r.picture.paint()
}
