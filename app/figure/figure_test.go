package figure

import (
	"bytes"
	"encoding/csv"
	"encoding/xml"
	"image"
	"image/png"
	"io/fs"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/plot/vg"

	"spinscope/app/experiment"
	"spinscope/app/input"
	"spinscope/physics/check"
	"spinscope/physics/rbm"
	"spinscope/physics/spins"
	"spinscope/physics/work"
)

func samples(t *testing.T) []Figure {
	ctx, crew, preset := t.Context(), work.Crew{Workers: 2}, experiment.PaperI(8, 40, 12, 1)
	preset.Train.Updates, preset.Data.Ising.PerTemperature = new(500), new(40)
	thermal, err := preset.Data.Ising.Run(ctx, crew)
	check.OK(t, err)
	m, err := preset.Train.Begin(t.Context(), work.Crew{}, thermal.Dataset)
	check.OK(t, err)
	m, err = m.Train(ctx, crew, thermal.Dataset, experiment.Watch{})
	check.OK(t, err)
	look, err := m.Look(ctx, crew)
	check.OK(t, err)
	flow, err := input.Defaults[experiment.FlowParams]().Run(ctx, crew, m, thermal.Dataset)
	check.OK(t, err)
	c, err := input.Defaults[experiment.CouplingsParams]().Run(ctx, crew, m)
	check.OK(t, err)
	zero, err := (&experiment.Model{Machine: rbm.New(4, 1), Layout: spins.Layout{Geometry: spins.NewLine(4)}}).Look(ctx, crew)
	check.OK(t, err)
	q, err := experiment.PaperT().Data.Measure(ctx, crew)
	check.OK(t, err)
	region, err := q.Information(ctx, crew, experiment.RegionParams{Parts: "52/55/76/53", GivenValue: 1}, "", 1)
	check.OK(t, err)
	return slices.Concat(Observables(thermal), Training(look, 0.3), Training(zero, 0.3), Flow(flow), Pairs(c.PairMatrix(), 0), Region(region),
		[]Figure{Gallery(thermal), Pattern(look.Patterns, 0), Power(look.Patterns, 0), Power(zero.Patterns, 0), Shot(q.Dataset, 0, region.Parts).Figure()})
}

// inked counts the pixels of a rectangle that are not white.
func inked(img image.Image, r image.Rectangle) (n int) {
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			if red, _, blue, _ := img.At(x, y).RGBA(); red&blue != 0xffff {
				n++
			}
		}
	}
	return n
}

func TestEveryFigureExportsUnclippedAtColumnWidth(t *testing.T) {
	page := input.Defaults[Page]()
	page.Size = "single"
	for _, f := range samples(t) {
		written := func(format string) []byte {
			var out bytes.Buffer
			page.Format = format
			check.OK(t, page.Write(&out, f, "spinscope ising --seed 7"))
			return out.Bytes()
		}
		file := written("png")
		img, err := png.Decode(bytes.NewReader(file))
		check.OK(t, err)
		all := img.Bounds()
		if total := inked(img, all); total == 0 || total != inked(img, all.Inset(2)) || all.Dx() != 1016 {
			t.Errorf("%s is blank, touches its edge or is %d pixels wide", f.Name, all.Dx())
		}
		if !bytes.Contains(file, []byte("pHYs\x00\x00\x2e\x23")) || !bytes.Contains(file, []byte("--seed 7")) {
			t.Errorf("%s does not record 300 DPI and its source", f.Name)
		}
		check.OK(t, xml.Unmarshal(written("svg"), new(struct{})))
		rows, err := csv.NewReader(bytes.NewReader(written("csv"))).ReadAll()
		if err != nil || len(rows) < 2 || !bytes.HasPrefix(written("pdf"), []byte("%PDF")) {
			t.Errorf("%s has %d rows (%v), or no PDF", f.Name, len(rows), err)
		}
		for _, side := range []vg.Length{20, 90} { // a window can squeeze a figure to nothing
			f.Render(vg.Point{X: 3 * side, Y: side}, 72, Style{Palette: Dark, Font: 12, Screen: true})
		}
	}
}

func TestSpinsAreCrisp(t *testing.T) {
	s := spins.New(spins.NewSquare(spins.Grid, 7), 1)
	s.AddReadoutNoise(0.5, 1)
	img, _ := Rows(s).Render(vg.Point{X: 300, Y: 300}, 100, Style{Palette: Light, Font: 9})
	for x := range img.Rect.Dx() {
		if c := img.RGBAAt(x, img.Rect.Dy()/2); c != Light.Up && c != Light.Down && c != Light.Paper {
			t.Fatalf("pixel %d is %v", x, c)
		}
	}
}

func TestTextStaysTextInASpreadsheet(t *testing.T) {
	var out strings.Builder
	check.OK(t, Listed([]string{"=a"}, [][]Cell{{Text("@SUM(1)"), Text("0011"), Text("-x"), Text("a,\"b"), Number(-1.5), Number(math.NaN())}}).WriteCSV(&out))
	if want := "\ufeff'=a\n'@SUM(1),'0011,'-x,\"a,\"\"b\",-1.5,\n"; out.String() != want {
		t.Errorf("got %q", out.String())
	}
}

func TestTheFontHasEveryCharacterInTheSource(t *testing.T) {
	font, err := face()
	check.OK(t, err)
	check.OK(t, filepath.WalkDir("..", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") {
			return err
		}
		text, err := os.ReadFile(path)
		for _, r := range string(text) {
			if index, _ := font.GlyphIndex(nil, r); r > ' ' && index == 0 {
				t.Errorf("%s has %q", entry.Name(), r)
			}
		}
		return err
	}))
}

func BenchmarkTiles1024(b *testing.B) {
	p := &experiment.Patterns{Layout: spins.Layout{Geometry: spins.NewSquare(spins.Grid, 32)}, Structure: make([]float64, 1024)}
	for k := range 1024 {
		p.Values, p.Vectors = append(p.Values, float64(k)), append(p.Vectors, each(counting(k, 1024), math.Sin))
	}
	for b.Loop() {
		Tiles(p, TileView{FirstRow: 40}).Render(vg.Point{X: 800, Y: 900}, 72, Style{Palette: Light, Font: 14, Screen: true})
	}
}

// TestViewersDrawWhatThePNGShows has other programs draw the SVG and PDF of a lattice.
func TestViewersDrawWhatThePNGShows(t *testing.T) {
	s, page := spins.New(spins.NewSquare(spins.Grid, 7), 2), input.Defaults[Page]()
	s.AddReadoutNoise(0.5, 1)
	want := page.Preview(Rows(s), 701, 1000) // 100 DPI
	for format, viewer := range map[string][]string{"svg": {"rsvg-convert", "-d", "100", "-p", "100"}, "pdf": {"pdftoppm", "-r", "100", "-png"}} {
		if _, err := exec.LookPath(viewer[0]); err != nil {
			t.Skip(err)
		}
		var file bytes.Buffer
		page.Format = format
		check.OK(t, page.Write(&file, Rows(s), ""))
		c := exec.Command(viewer[0], viewer[1:]...)
		c.Stdin = &file
		drawn, err := c.Output()
		check.OK(t, err)
		got, err := png.Decode(bytes.NewReader(drawn))
		check.OK(t, err)
		wrong, all := 0.0, want.Rect.Dx()*want.Rect.Dy()
		for i := range all {
			x, y := i%want.Rect.Dx(), i/want.Rect.Dx()
			if red, _, _, _ := got.At(x, y).RGBA(); math.Abs(float64(red>>8)-float64(want.RGBAAt(x, y).R)) > 100 {
				wrong++
			}
		}
		check.Near(t, format+": share of pixels that differ", wrong/float64(all), 0, 0.03)
	}
}
