package figure

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"image"
	"image/png"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"

	xdraw "golang.org/x/image/draw"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"

	"spinscope/app/input"
	"spinscope/app/store"
)

// Page says how a figure is exported. The background is always white.
type Page struct {
	Format string   `json:"format" name:"figure-format" default:"png" help:"png, svg, pdf, or csv for the numbers."`
	Size   string   `json:"size" name:"figure-size" default:"double" help:"single (86 mm) or double (178 mm) column, slide, or custom."`
	Width  float64  `json:"width" name:"figure-width" default:"120" help:"Width of a custom size, in mm."`
	Height *float64 `json:"height,omitempty" name:"figure-height" help:"Height of a custom size, in mm. By default it suits the figure."`
	DPI    int      `json:"dpi" name:"dpi" default:"300" help:"Dots per inch of a PNG."`
	Bare   bool     `json:"bare" name:"figure-bare" help:"Leave the title to a caption."`
}

// Validate checks every parameter.
func (p Page) Validate() error {
	return errors.Join(input.OneOf("figure-format", p.Format, "png", "svg", "pdf", "csv"), input.OneOf("figure-size", p.Size, "single", "double", "slide", "custom"),
		input.Within("figure-width", p.Width, 40, 400), input.Optional("figure-height", p.Height, 30, 400), input.Within("dpi", p.DPI, 50, 1200))
}

func (p Page) measure(f Figure) (vg.Point, Style) {
	aspect := vg.Length(f.Aspect)
	size, font := vg.Point{X: 178, Y: min(178*aspect, 230)}, vg.Length(10)
	switch p.Size {
	case "single":
		size, font = vg.Point{X: 86, Y: 86*aspect + 6}, 7.5
	case "slide":
		size, font = vg.Point{X: 254, Y: 143}, 15
	case "custom":
		if size, font = (vg.Point{X: vg.Length(p.Width), Y: vg.Length(p.Width) * aspect}), vg.Length(5+p.Width/35); p.Height != nil {
			size.Y = vg.Length(*p.Height)
		}
	}
	return size.Scale(vg.Millimeter), Style{Palette: Light, Font: font, Untitled: p.Bare}
}

// Render draws a figure into pixels.
func (f Figure) Render(size vg.Point, dpi int, s Style) (*image.RGBA, Drawn) {
	c := vgimg.NewWith(vgimg.UseWH(size.X, size.Y), vgimg.UseDPI(dpi))
	pixels := c.Image().(*image.RGBA)
	return pixels, f.Draw(draw.New(raster{c, pixels}), s)
}

// Preview is the exported figure, at most so many pixels wide and high.
func (p Page) Preview(f Figure, width, height int) *image.RGBA {
	size, style := p.measure(f)
	pixels, _ := f.Render(size, max(1, int(min(float64(width)/size.X.Dots(1), float64(height)/size.Y.Dots(1)))), style)
	return pixels
}

// Write encodes a figure. A PNG records its DPI, and the command with the parameters and
// seed behind it.
func (p Page) Write(w io.Writer, f Figure, source string) error {
	size, style := p.measure(f)
	switch p.Format {
	case "csv":
		return f.Table.WriteCSV(w)
	case "svg":
		c := vgsvg.New(size.X, size.Y)
		f.Draw(draw.New(c), style)
		return writeSVG(w, c)
	case "pdf":
		c := pdfCanvas{vgpdf.New(size.X, size.Y)}
		f.Draw(draw.New(c), style)
		_, err := c.WriteTo(w)
		return err
	default:
		pixels, _ := f.Render(size, p.DPI, style)
		return writePNG(w, pixels, p.DPI, Plain(f.Title), source)
	}
}

// pdfCanvas turns images over, as vgpdf draws them upside down.
type pdfCanvas struct{ *vgpdf.Canvas }

func (c pdfCanvas) DrawImage(rect vg.Rectangle, img image.Image) {
	bounds := img.Bounds()
	turned := image.NewRGBA(bounds)
	for y := range bounds.Dy() {
		xdraw.Draw(turned, image.Rect(0, y, bounds.Dx(), y+1), img, image.Pt(0, bounds.Dy()-1-y), xdraw.Src)
	}
	c.Canvas.DrawImage(rect, turned)
}

// writeSVG mends vgsvg's images: it calls its PNGs JPEGs, which strict viewers then leave out.
func writeSVG(w io.Writer, c *vgsvg.Canvas) error {
	var text strings.Builder
	if _, err := c.WriteTo(&text); err != nil {
		return err
	}
	_, err := strings.NewReplacer("data:image/jpg", "data:image/png", "<image ", `<image preserveAspectRatio="none" image-rendering="optimizeSpeed" `).WriteString(w, text.String())
	return err
}

// Path is where Save puts a figure.
func (p Page) Path(folder, name string) string { return filepath.Join(folder, name+"."+p.Format) }

// Save writes a figure into a folder under its name.
func (p Page) Save(folder string, f Figure, source string) error {
	return store.Replace(p.Path(folder, f.Name), func(w io.Writer) error { return p.Write(w, f, source) })
}

func writePNG(w io.Writer, pixels *image.RGBA, dpi int, title, source string) error {
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, pixels); err != nil {
		return err
	}
	chunk := func(kind string, data []byte) []byte {
		body := append([]byte(kind), data...)
		return binary.BigEndian.AppendUint32(append(binary.BigEndian.AppendUint32(nil, uint32(len(data))), body...), crc32.ChecksumIEEE(body))
	}
	note := func(keyword, text string) []byte { return chunk("iTXt", []byte(keyword+"\x00\x00\x00\x00\x00"+text)) }
	perMetre := binary.BigEndian.AppendUint32(nil, uint32(math.Round(float64(dpi)/0.0254)))
	const header = 33 // the signature and IHDR
	_, err := w.Write(slices.Concat(encoded.Bytes()[:header], chunk("pHYs", slices.Concat(perMetre, perMetre, []byte{1})),
		note("Title", title), note("Software", store.Current().Program), note("Source", source), encoded.Bytes()[header:]))
	return err
}
