package widgets

import (
	"cmp"
	"math"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// Rows is the contents of a table. Key gives the number to sort by, or NaN to sort by text.
type Rows struct {
	Header []string
	Count  int
	Text   func(row, column int) string
	Key    func(row, column int) float64
}

// Table sorts by the column whose heading is pressed, away from the UI goroutine.
type Table struct {
	widget.Table
	OnPicked func(row int)

	rows       Rows
	order      []int // nil while unsorted
	column     int
	descending bool
	turn       int
}

// NewTable returns an empty table.
func NewTable() *Table {
	t := &Table{column: -1}
	t.ExtendBaseWidget(t)
	t.Length = func() (int, int) { return t.rows.Count, len(t.rows.Header) }
	t.CreateCell = func() fyne.CanvasObject { return &widget.Label{Truncation: fyne.TextTruncateEllipsis} }
	t.UpdateCell = func(id widget.TableCellID, cell fyne.CanvasObject) {
		if id.Row < t.rows.Count && id.Col < len(t.rows.Header) {
			cell.(*widget.Label).SetText(t.rows.Text(t.row(id.Row), id.Col))
		}
	}
	t.ShowHeaderRow = true
	t.CreateHeader = func() fyne.CanvasObject {
		return QuietButton(" ", nil, nil)
	}
	t.UpdateHeader = t.updateHeader
	t.OnSelected = func(id widget.TableCellID) {
		if t.OnPicked != nil && id.Row >= 0 && id.Row < t.rows.Count {
			t.OnPicked(t.row(id.Row))
		}
	}
	return t
}

// TypedKey implements fyne.Focusable.
func (t *Table) TypedKey(event *fyne.KeyEvent) { routeKey(t, event, t.Table.TypedKey) }

func (t *Table) row(shown int) int {
	if t.order == nil {
		return shown
	}
	return t.order[shown]
}

func (t *Table) updateHeader(id widget.TableCellID, cell fyne.CanvasObject) {
	if id.Col < 0 || id.Col >= len(t.rows.Header) {
		return
	}
	button, text := cell.(*Button), t.rows.Header[id.Col]
	if id.Col == t.column && t.descending {
		text += " ▾"
	} else if id.Col == t.column {
		text += " ▴"
	}
	button.OnTapped = func() { t.Sort(id.Col, id.Col != t.column || !t.descending) }
	button.SetText(text)
}

// Set replaces the contents, and keeps the sorting.
func (t *Table) Set(rows Rows) {
	t.rows, t.order = rows, nil
	t.turn++
	for column, name := range rows.Header {
		width := fyne.MeasureText(name+" ▾", theme.TextSize(), fyne.TextStyle{Bold: true}).Width
		for i := range min(rows.Count, 24) {
			row := i * (rows.Count - 1) / max(1, min(rows.Count, 24)-1)
			width = max(width, fyne.MeasureText(rows.Text(row, column), theme.TextSize(), fyne.TextStyle{}).Width)
		}
		t.SetColumnWidth(column, min(width, 640)+2*theme.InnerPadding()+6)
	}
	t.UnselectAll()
	t.Refresh()
	if t.column >= 0 && t.column < len(rows.Header) {
		t.Sort(t.column, t.descending)
	}
}

// Sort orders the rows by a column.
func (t *Table) Sort(column int, descending bool) {
	t.column, t.descending = column, descending
	t.turn++
	rows, turn := t.rows, t.turn
	if column >= len(rows.Header) {
		return
	}
	go func() {
		order, numbers, texts := make([]int, rows.Count), make([]float64, rows.Count), make([]string, rows.Count)
		for row := range order {
			if order[row], numbers[row] = row, rows.Key(row, column); math.IsNaN(numbers[row]) {
				texts[row] = rows.Text(row, column)
			}
		}
		slices.SortFunc(order, func(a, b int) int {
			return cmp.Or(cmp.Compare(numbers[a], numbers[b]), cmp.Compare(texts[a], texts[b]), a-b)
		})
		if descending {
			slices.Reverse(order)
		}
		fyne.Do(func() {
			if turn == t.turn {
				t.order = order
				t.UnselectAll()
				t.Refresh()
			}
		})
	}()
}
