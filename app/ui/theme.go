package ui

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"spinscope/app/figure"
	"spinscope/assets"
	"spinscope/widgets"
)

// look is Fyne's theme, tightened, with the figures' font and colours. Its name is System,
// Light or Dark.
type look string

var (
	regular = fyne.NewStaticResource("regular.ttf", assets.Font)
	bold    = fyne.NewStaticResource("bold.ttf", assets.BoldFont)
)

func (w *window) applyTheme() { w.app.Settings().SetTheme(look(w.settings.Theme)) }

func (l look) Color(name fyne.ThemeColorName, variant fyne.ThemeVariant) color.Color {
	switch l {
	case "Light":
		variant = theme.VariantLight
	case "Dark":
		variant = theme.VariantDark
	}
	either := func(light, dark uint32) color.Color {
		if variant == theme.VariantDark {
			light = dark
		}
		return color.NRGBA{uint8(light >> 16), uint8(light >> 8), uint8(light), 255}
	}
	switch name {
	case theme.ColorNameBackground:
		return either(0xf0f2f5, 0x161a21)
	case theme.ColorNameForeground:
		// Fyne's menus draw shortcuts with the low byte of 0.95·alpha, which for 0xffff is barely visible.
		ink := color.RGBA64Model.Convert(either(0x1c2430, 0xe8ecf2)).(color.RGBA64)
		ink.A = 0xff80
		return ink
	case theme.ColorNameDisabled, theme.ColorNamePlaceHolder:
		return either(0x66707f, 0x9aa4b3)
	case theme.ColorNamePrimary, theme.ColorNameHyperlink:
		return either(0x0072b2, 0x3d9bd6)
	case theme.ColorNameInputBackground, theme.ColorNameHeaderBackground:
		return either(0xffffff, 0x272d38)
	case theme.ColorNameMenuBackground, theme.ColorNameOverlayBackground:
		return either(0xf7f8fa, 0x1c212a)
	case theme.ColorNameButton:
		return either(0xdfe3ea, 0x303745)
	case theme.ColorNameInputBorder:
		return either(0xbcc3cf, 0x4a5363)
	case theme.ColorNameSeparator:
		return either(0xd5dae2, 0x343b47)
	case theme.ColorNameWarning:
		return either(0x9a6700, 0xf0c040)
	case theme.ColorNameError:
		return either(0xb3261e, 0xff8a80)
	}
	return theme.DefaultTheme().Color(name, variant)
}

func (look) Font(style fyne.TextStyle) fyne.Resource {
	if style.Monospace || style.Symbol {
		return theme.DefaultTheme().Font(style)
	} else if style.Bold {
		return bold
	}
	return regular
}

func (look) Icon(name fyne.ThemeIconName) fyne.Resource { return theme.DefaultTheme().Icon(name) }

func (look) Size(name fyne.ThemeSizeName) float32 {
	switch name {
	case theme.SizeNameText:
		return 13.5
	case theme.SizeNameCaptionText:
		return 12
	case theme.SizeNameInnerPadding:
		return 6
	case theme.SizeNameInlineIcon:
		return 16
	case theme.SizeNameSubHeadingText:
		return 16
	}
	return theme.DefaultTheme().Size(name)
}

// paper is the figures' background in whichever theme is in use.
type paper struct{}

func (paper) RGBA() (r, g, b, a uint32) {
	if widgets.Dark() {
		return figure.Dark.Paper.RGBA()
	}
	return figure.Light.Paper.RGBA()
}
