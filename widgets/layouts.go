package widgets

import (
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
)

// Sized gives content a fixed width and a least height.
func Sized(width, height float32, content fyne.CanvasObject) *fyne.Container {
	return container.New(sized{width, height}, content)
}

type sized fyne.Size

func (s sized) MinSize(objects []fyne.CanvasObject) fyne.Size {
	return fyne.NewSize(s.Width, max(s.Height, objects[0].MinSize().Height))
}

func (sized) Layout(objects []fyne.CanvasObject, size fyne.Size) { objects[0].Resize(size) }

// Gallery fills its space with cards. If Lead is above 0, the first takes that share of the
// width, and the rest share what is left in the grid that makes them largest.
// If Top is above 0, they are in two rows, of which the first takes that share of the height.
type Gallery struct {
	Lead, Top float32
	Steady    bool // the lead card keeps its size even when it is alone
}

// MinSize implements fyne.Layout.
func (*Gallery) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.NewSize(200, 160) }

// Layout implements fyne.Layout.
func (g *Gallery) Layout(cards []fyne.CanvasObject, size fyne.Size) {
	const gap, pleasing = 6, 1.45 // width over height
	place := func(card fyne.CanvasObject, left, top, right, bottom float32) {
		whole := func(x float32) float32 { return float32(math.Round(float64(x))) }
		card.Move(fyne.NewPos(whole(left), whole(top)))
		card.Resize(fyne.NewSize(whole(right)-whole(left)-gap, whole(bottom)-whole(top)-gap))
	}
	left, right, bottom := float32(0), size.Width+gap, size.Height+gap
	if g.Lead > 0 && (len(cards) > 1 || g.Steady && len(cards) == 1) {
		left = g.Lead * right
		place(cards[0], 0, 0, left, bottom)
		cards = cards[1:]
	}
	rows, best := 1, float32(0)
	for r := 1; r <= len(cards); r++ {
		if fit := min((right-left)/float32((len(cards)+r-1)/r)/pleasing, bottom/float32(r)); fit > best {
			rows, best = r, fit
		}
	}
	edge := func(row int) float32 { return bottom * float32(row) / float32(rows) }
	if g.Top > 0 && len(cards) > 1 {
		rows, edge = 2, func(row int) float32 { return bottom * [3]float32{0, g.Top, 1}[row] }
	}
	for row := range rows { // where they do not divide evenly, the first rows have fewer and wider cards
		some := cards[len(cards)*row/rows : len(cards)*(row+1)/rows]
		width := (right - left) / float32(len(some))
		for i, card := range some {
			place(card, left+width*float32(i), edge(row), left+width*float32(i+1), edge(row+1))
		}
	}
}
