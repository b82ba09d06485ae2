//go:build window

package ui

import (
	"flag"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"fyne.io/fyne/v2/dialog"

	"spinscope/app/experiment"
	"spinscope/app/input"
	"spinscope/physics/check"
	"spinscope/physics/work"
	"spinscope/widgets"
)

var (
	monkey     = flag.Duration("monkey", 0, "how long to send random clicks and keys")
	monkeySeed = flag.Uint64("monkey-seed", 1, "seed of those")
	soak       = flag.Duration("soak", 0, "how long to train while watching memory")
)

func endless() experiment.Preset {
	p := experiment.PaperI(20, 100, 64, 1)
	p.Train.Updates = new(1_000_000_000)
	return p
}

// TestMonkey leaves out what would quit, name folders or start other programs.
func TestMonkey(t *testing.T) {
	if *monkey == 0 {
		t.Skip("needs -monkey")
	}
	var logged strings.Builder
	log.SetOutput(io.MultiWriter(os.Stderr, &lockedWriter{w: &logged}))
	rng, events := rand.New(rand.NewPCG(*monkeySeed, 0)), 0
	pick := func(words string) string { return strings.Fields(words)[rng.IntN(len(strings.Fields(words)))] }
	for start := time.Now(); time.Since(start) < *monkey; events++ {
		if read(func() bool { return len(win.runner.Jobs()) == 0 }) {
			act(func() { win.rbm.training.runPreset(endless()) })
			time.Sleep(time.Second)
		}
		move := func() []string {
			return []string{"mousemove", fmt.Sprint(rng.IntN(1 + rng.IntN(2)*1000 + 270)), fmt.Sprint(28 + rng.IntN(770))}
		}
		switch roll := rng.IntN(20); {
		case read(inDialogThatWrites):
			act(closeEverything)
		case roll < 9:
			xdotool(t, append(move(), "sleep", "0.03", "click", pick("1 1 1 1 3 4 5"))...)
		case roll < 11:
			xdotool(t, slices.Concat(move(), []string{"mousedown", "1", "sleep", "0.05"}, move(), []string{"sleep", "0.05", "mouseup", "1"})...)
		case roll < 15:
			keys(t, pick("Tab Tab space Return Escape Up Down Left Right BackSpace 0 1 2 3 8 period minus comma x e"))
		default:
			keys(t, pick("ctrl+1 ctrl+2 ctrl+3 ctrl+4 ctrl+bracketright ctrl+bracketright ctrl+bracketleft ctrl+r ctrl+p ctrl+period ctrl+u ctrl+a ctrl+e ctrl+7 F1"))
		}
	}
	act(closeEverything)
	win.runner.StopAll()
	log.SetOutput(os.Stderr)
	if t.Log(events, "events"); strings.Contains(logged.String(), "internal error") || strings.Contains(logged.String(), "could not be drawn") {
		t.Error("a job or a figure panicked")
	}
}

type lockedWriter struct {
	sync.Mutex
	w io.Writer
}

func (l *lockedWriter) Write(p []byte) (int, error) {
	l.Lock()
	defer l.Unlock()
	return l.w.Write(p)
}

// inDialogThatWrites finds file browsers, through which the monkey could leave its scratch home.
func inDialogThatWrites() bool {
	return slices.ContainsFunc(win.dialogs, func(m *modal) bool {
		_, browses := m.Dialog.(*dialog.FileDialog)
		return browses
	}) || slices.ContainsFunc(visible[*widgets.Button](), func(b *widgets.Button) bool { return b.Text == "Open" || b.Text == "Save" })
}

func closeEverything() {
	for len(win.dialogs) > 0 {
		win.dialogs[0].Hide()
	}
	for overlays := win.Canvas().Overlays(); overlays.Top() != nil; {
		overlays.Remove(overlays.Top())
	}
}

func residentMegabytes(t *testing.T) float64 {
	text, err := os.ReadFile("/proc/self/statm")
	check.OK(t, err)
	return input.Real(strings.Fields(string(text))[1]) * float64(os.Getpagesize()) / 1e6
}

func TestMemoryIsSteady(t *testing.T) {
	if *soak == 0 {
		t.Skip("needs -soak")
	}
	act(func() { win.rbm.training.runPreset(endless()) })
	var readings []float64
	for range 10 {
		time.Sleep(*soak / 10)
		readings = append(readings, residentMegabytes(t))
	}
	if t.Logf("MB: %.0f", readings); slices.Max(readings[5:]) > 1.15*slices.Max(readings[:5]) {
		t.Fail()
	}
}

func BenchmarkWindow(b *testing.B) {
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(ready.Seconds(), "ready-s")
	median := func(x []float64) float64 { return slices.Sorted(slices.Values(x))[len(x)/2] }
	preset, crew := experiment.PaperI(20, 100, 64, 1), work.Crew{Workers: runtime.NumCPU()}
	d, err := preset.Data.Generate(b.Context(), crew)
	check.OK(b, err)
	training := func() bool { return win.rbm.machine != nil && win.rbm.machine.training.job != nil }
	var speeds, clicks, stops []float64
	for range 3 {
		m, err := preset.Train.Begin(b.Context(), crew, d)
		check.OK(b, err)
		start := time.Now()
		_, err = m.Train(b.Context(), crew, d, experiment.Watch{})
		check.OK(b, err)
		alone := time.Since(start)

		act(func() { win.rbm.training.runPreset(preset) })
		waitFor(b, "the start", training)
		start = time.Now()
		for len(win.runner.Jobs()) > 0 {
			time.Sleep(20 * time.Millisecond)
		}
		speeds = append(speeds, alone.Seconds()/time.Since(start).Seconds())

		act(func() { win.rbm.training.runPreset(endless()) })
		waitFor(b, "the start", training)
		// Each time runs from before xdotool starts, so it is a little long.
		timeClick := func(text string, done func() bool) float64 {
			time.Sleep(700 * time.Millisecond) // until the bar shows this job, and not the one that made its data
			point(b, find(b, text, func(b *widgets.Button) string { return b.Text }), 0.5, 0.5)
			start := time.Now()
			xdotool(b, "mousedown", "1", "mouseup", "1")
			waitFor(b, text, done)
			return 1000 * time.Since(start).Seconds()
		}
		clicks = append(clicks, timeClick("Pause", func() bool { return win.rbm.machine.training.job.Status().Paused }))
		press(b, "Go on")
		stops = append(stops, timeClick("Stop", func() bool { return !training() }))
		settle(b)
	}
	b.ReportMetric(median(speeds), "speed/command")
	b.ReportMetric(slices.Max(clicks), "click-ms")
	b.ReportMetric(slices.Max(stops), "stop-ms")
}
