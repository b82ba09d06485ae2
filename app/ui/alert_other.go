//go:build !windows

package ui

import "os/exec"

// alert shows a message without OpenGL, by the first of the desktop's tools that works.
func alert(message string) {
	for _, tool := range [][]string{
		{"zenity", "--error", "--no-markup", "--title=Spinscope", "--text"},
		{"kdialog", "--title", "Spinscope", "--error"},
		{"osascript", "-e", "on run argv", "-e", `display alert "Spinscope" message (item 1 of argv)`, "-e", "end run"},
		{"xmessage", "-center", "-xrm", "*message.wrap: word", "-geometry", "560x180"},
		{"notify-send", "Spinscope"},
	} {
		if exec.Command(tool[0], append(tool[1:], message)...).Run() == nil {
			return
		}
	}
}
