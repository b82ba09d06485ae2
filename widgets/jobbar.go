package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// Progress is one job as the bar shows it.
type Progress struct {
	Title, Status string
	Done          float64
	Paused        bool
	Pause, Stop   func()
}

// JobBar shows jobs side by side at a constant height, or a message when there are none.
type JobBar struct {
	*fyne.Container
	message *widget.Label
	grid    *fyne.Container
	slots   []*jobSlot
}

type jobSlot struct {
	*fyne.Container
	shown         Progress
	title, status *widget.Label
	bar           *widget.ProgressBar
	pause, stop   *Button
}

// NewJobBar returns an idle bar.
func NewJobBar() *JobBar {
	b := &JobBar{message: &widget.Label{Truncation: fyne.TextTruncateEllipsis, Importance: widget.LowImportance}, grid: container.NewGridWithRows(1)}
	b.Container = Sized(200, 30, container.NewStack(b.message, b.grid))
	return b
}

func newJobSlot() *jobSlot {
	s := &jobSlot{title: &widget.Label{Truncation: fyne.TextTruncateEllipsis}, status: widget.NewLabel(""), bar: widget.NewProgressBar()}
	s.bar.TextFormatter = func() string { return "" }
	s.pause = NewButton("Pause", theme.MediaPauseIcon(), func() { s.shown.Pause() })
	s.stop = NewButton("Stop", theme.MediaStopIcon(), func() { s.shown.Stop() })
	s.Container = container.NewBorder(nil, nil, nil, container.NewHBox(Sized(126, 0, s.status), s.pause, s.stop), container.NewGridWithColumns(2, s.title, s.bar))
	return s
}

// Say sets the message for when no job is shown.
func (b *JobBar) Say(message string) { b.message.SetText(message) }

// Set shows as many jobs as fit, and redraws only what has changed.
func (b *JobBar) Set(jobs []Progress) {
	jobs = jobs[:min(len(jobs), max(2, int(b.Size().Width/360)))]
	for len(b.slots) < len(jobs) {
		b.slots = append(b.slots, newJobSlot())
	}
	for i, job := range jobs {
		s, before := b.slots[i], b.slots[i].shown
		if s.shown = job; before.Title != job.Title {
			s.title.SetText(job.Title)
		}
		if before.Status != job.Status {
			s.status.SetText(job.Status)
			s.bar.SetValue(job.Done)
		}
		if before.Paused != job.Paused {
			if s.pause.Text, s.pause.Icon = "Pause", theme.MediaPauseIcon(); job.Paused {
				s.pause.Text, s.pause.Icon = "Go on", theme.MediaPlayIcon()
			}
			s.pause.Refresh()
		}
	}
	if len(jobs) != len(b.grid.Objects) {
		b.grid.Objects, b.message.Hidden = nil, len(jobs) > 0
		for _, s := range b.slots[:len(jobs)] {
			b.grid.Objects = append(b.grid.Objects, s.Container)
		}
		b.Refresh()
	}
}
