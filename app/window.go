//go:build !headless

package app

import (
	"fyne.io/fyne/v2"
	fyneapp "fyne.io/fyne/v2/app"

	_ "spinscope/app/locale"
	"spinscope/app/ui"
	"spinscope/assets"
)

func openWindow(d details, files []string) int {
	fyneapp.SetMetadata(fyne.AppMetadata{
		ID: d.ID, Name: d.Name, Version: d.Version, Build: d.Build, Release: true,
		Icon: fyne.NewStaticResource("icon.png", assets.Icon), Migrations: map[string]bool{"fyneDo": true},
	})
	ui.Run(fyneapp.NewWithID(d.ID), files)
	return 0
}
