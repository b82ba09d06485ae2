package ui

import (
	"math"
	"slices"
	"strings"

	"spinscope/app/input"
	"spinscope/physics/spins"
	"spinscope/widgets"
)

func (p *painter) drag(trail []widgets.Spot, began, secondary bool) {
	switch at, tool := trail[len(trail)-1], p.tool.Selected; {
	case p.tab.data == nil:
	case secondary || tool == panTool:
		if began {
			p.grabbed = at
		} else if p.view.Zoom > 1 && p.tab.region.cards[0].picture.Settled() {
			p.view.X, p.view.Y = p.view.X+p.grabbed.X-at.X, p.view.Y+p.grabbed.Y-at.Y
			p.redraw()
		}
	case tool == placeTool:
		p.placeAt(at, began)
	default:
		p.paint(trail, tool == eraseTool, began)
	}
}

// placeAt moves the shape. Between plaquette and star, a click takes whichever is nearer.
func (p *painter) placeAt(at widgets.Spot, began bool) {
	t := p.tab
	switch t.data.Geometry.Kind {
	case spins.Toric:
		if began && (t.Shape == "Plaquette" || t.Shape == "Star" || p.shape().At == nil) {
			if t.Shape = "Plaquette"; math.Abs(math.Remainder(at.X, 1))+math.Abs(math.Remainder(at.Y, 1)) < 0.5 {
				t.Shape = "Star"
			}
		}
		if p.x, p.y = int(math.Floor(at.X)), int(math.Floor(at.Y)); p.shape().OnVertex {
			p.x, p.y = int(math.Round(at.X)), int(math.Round(at.Y))
		}
	case spins.Honeycomb: // hexagon (x, y) is centred at ((x − y)/2, (x + y)·√3/2 + 2/√3)
		sum := (at.Y - 2/math.Sqrt(3)) * 2 / math.Sqrt(3)
		t.Shape, p.x, p.y = "Hexagon", int(math.Round(sum/2+at.X)), int(math.Round(sum/2-at.X))
	}
	if p.shape().At != nil {
		p.place(began)
	}
}

// paint moves the sites under a trail into the part in hand, or out of all parts.
func (p *painter) paint(trail []widgets.Spot, erase, began bool) {
	parts := append(p.parts(), nil)
	chosen := min(max(p.part.SelectedIndex(), 0), len(parts)-1)
	for _, spot := range trail {
		if spot.Index < 0 || !erase && slices.Contains(parts[chosen], spot.Index) {
			continue
		}
		for i, part := range parts {
			parts[i] = slices.DeleteFunc(part, func(site int) bool { return site == spot.Index })
		}
		if !erase {
			parts[chosen] = append(parts[chosen], spot.Index)
		}
	}
	painted := region{ownShape, input.FormatParts(parts)}
	if painted.parts == p.last.parts {
		painted = p.last
	} else if !erase { // parts have no gaps in their lettering, so the one in hand may have moved up
		p.part.Selected = p.part.Options[strings.Count(input.FormatParts(parts[:chosen+1]), "/")]
		p.part.Refresh()
	}
	p.set(painted, began)
}
