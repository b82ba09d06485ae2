//go:build window

package ui

import (
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	fyneapp "fyne.io/fyne/v2/app"
	"fyne.io/fyne/v2/test"

	_ "spinscope/app/locale"
	"spinscope/physics/check"
	"spinscope/widgets"
)

// These tests drive the real window with real X events. Fyne's test driver runs fyne.Do
// inline, and so would hide every threading fault.
var (
	win      *window
	windowID string
	launched = time.Now()
	ready    time.Duration
)

func TestMain(m *testing.M) {
	home, err := os.MkdirTemp("", "spinscope")
	if err != nil {
		panic(err)
	}
	_, _ = os.Setenv("HOME", home), os.Setenv("XDG_CONFIG_HOME", home)
	fyneapp.SetMetadata(fyne.AppMetadata{ID: "org.spinscope.test", Migrations: map[string]bool{"fyneDo": true}})
	win = newWindow(fyneapp.NewWithID("org.spinscope.test"))
	code := make(chan int, 1)
	win.app.Lifecycle().SetOnStarted(func() {
		go func() {
			for !read(func() bool { return win.toric.result != nil && win.toric.region.card(0).picture.Painted > 0 }) {
				time.Sleep(5 * time.Millisecond)
			}
			ready = time.Since(launched)
			found, _ := exec.Command("xdotool", "search", "--sync", "--onlyvisible", "--name", "^Spinscope$").Output()
			windowID = strings.TrimSpace(string(found))
			_ = exec.Command("xdotool", "windowmove", windowID, "0", "0", "windowfocus", "--sync", windowID).Run()
			code <- m.Run()
			fyne.Do(win.app.Quit)
		}()
	})
	win.run()
	log.SetOutput(io.Discard) // Fyne watches this folder
	_ = os.RemoveAll(home)
	select {
	case status := <-code:
		os.Exit(status)
	default:
		panic("the window closed during the tests")
	}
}

// read evaluates f on Fyne's goroutine.
func read[T any](f func() T) T {
	value := make(chan T, 1)
	fyne.Do(func() { value <- f() })
	select {
	case v := <-value:
		return v
	case <-time.After(time.Minute):
		panic("the window hangs")
	}
}

func act(f func()) {
	read(func() bool {
		f()
		return true
	})
}

func xdotool(t testing.TB, words ...string) {
	t.Helper()
	check.OK(t, exec.Command("xdotool", words...).Run())
}

func waitFor(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for start := time.Now(); !read(holds); time.Sleep(4 * time.Millisecond) {
		if time.Since(start) > time.Minute {
			t.Fatalf("gave up waiting for %s. The view says: %s", what, read(func() string { return win.current().current().summary.Text }))
		}
	}
}

// settle waits until no job runs and every picture on screen is the latest.
func settle(t testing.TB) {
	t.Helper()
	for range 2 {
		time.Sleep(150 * time.Millisecond)
		waitFor(t, "quiet", func() bool {
			return len(win.runner.Jobs()) == 0 && !slices.ContainsFunc(visible[*widgets.Picture](), func(p *widgets.Picture) bool { return !p.Settled() })
		})
	}
}

// visible lists the objects of a type in the top dialog, or else the window.
func visible[T fyne.CanvasObject]() (found []T) {
	var walk func(o fyne.CanvasObject)
	walk = func(o fyne.CanvasObject) {
		if !o.Visible() {
			return
		}
		if wanted, is := o.(T); is {
			found = append(found, wanted)
		}
		var children []fyne.CanvasObject
		if c, is := o.(*fyne.Container); is {
			children = c.Objects
		} else if w, is := o.(fyne.Widget); is {
			children = test.WidgetRenderer(w).Objects()
		}
		for _, child := range children {
			walk(child)
		}
	}
	if top := win.Canvas().Overlays().Top(); top != nil {
		walk(top)
	} else {
		walk(win.Content())
	}
	return found
}

func find[T fyne.CanvasObject](t testing.TB, name string, nameOf func(T) string) (found T) {
	t.Helper()
	waitFor(t, name, func() bool {
		all := visible[T]()
		i := slices.IndexFunc(all, func(o T) bool { return nameOf(o) == name })
		if i >= 0 {
			found = all[i]
		}
		return i >= 0
	})
	return found
}

func field(t testing.TB, label string) *widgets.Field {
	t.Helper()
	return find(t, label, func(f *widgets.Field) string { return f.Label })
}

// point moves the pointer to a share of an object's width and height.
func point(t testing.TB, o fyne.CanvasObject, across, down float32) {
	t.Helper()
	time.Sleep(60 * time.Millisecond) // layout follows a change by a frame
	xdotool(t, read(func() []string {
		x, y := win.Canvas().PixelCoordinateForPosition(win.app.Driver().AbsolutePositionForObject(o).AddXY(across*o.Size().Width, down*o.Size().Height))
		return []string{"mousemove", "--window", windowID, fmt.Sprint(x), fmt.Sprint(y), "sleep", "0.08"}
	})...)
}

func click(t testing.TB, o fyne.CanvasObject, across, down float32) {
	t.Helper()
	point(t, o, across, down)
	xdotool(t, "click", "1", "sleep", "0.1")
}

func press(t testing.TB, text string) {
	t.Helper()
	click(t, find(t, text, func(b *widgets.Button) string { return b.Text }), 0.5, 0.5)
}

func keys(t testing.TB, names ...string) {
	t.Helper()
	xdotool(t, append([]string{"key", "--delay", "60"}, names...)...)
}

func typeInto(t testing.TB, label, text string) {
	t.Helper()
	entry := field(t, label).Control
	if withButton, is := entry.(*fyne.Container); is {
		entry = withButton.Objects[0]
	}
	click(t, entry, 0.3, 0.5)
	waitFor(t, "the focus", func() bool { return win.Canvas().Focused() == entry.(fyne.Focusable) })
	keys(t, "ctrl+a", "BackSpace")
	xdotool(t, "type", "--", text)
	waitFor(t, text, func() bool { return entry.(*widgets.Entry).Text == text })
}

// choose opens the drop-down that has an option, and takes it with the keyboard.
func choose(t testing.TB, from *form, flag, option string) {
	t.Helper()
	s := from.fields[slices.IndexFunc(from.fields, func(f boundField) bool { return f.flag == flag })].Control.(*widgets.Select)
	waitFor(t, option, func() bool { return slices.Contains(s.Options, option) })
	click(t, s, 0.5, 0.5)
	waitFor(t, "the list", func() bool { return win.Canvas().Overlays().Top() != nil })
	point(t, win.jobs.Container, 0.9, 0.5) // off the list, whose row under the pointer would count
	keys(t, append(slices.Repeat([]string{"Down"}, 1+read(func() int { return slices.Index(s.Options, option) })), "Return")...)
}

func says(t testing.TB, v *view, words string) {
	t.Helper()
	waitFor(t, words, func() bool { return strings.Contains(v.summary.Text, words) })
}

// pointAt moves the pointer to the middle of the places in a picture that a test picks.
func pointAt(t testing.TB, p *widgets.Picture, wanted func(widgets.Spot) bool) {
	t.Helper()
	const steps = 120
	place := read(func() (sum [3]float32) {
		for i := range steps * steps {
			across, down := float32(i%steps)/steps, float32(i/steps)/steps
			if spot, found := p.SpotAt(fyne.NewPos(across*p.Size().Width, down*p.Size().Height)); found && wanted(spot) {
				sum = [3]float32{sum[0] + across, sum[1] + down, sum[2] + 1}
			}
		}
		return sum
	})
	if place[2] == 0 {
		t.Fatal("the picture has no such place")
	}
	point(t, p, place[0]/place[2], place[1]/place[2])
}

func numbered(index int) func(widgets.Spot) bool {
	return func(s widgets.Spot) bool { return s.Index == index }
}
