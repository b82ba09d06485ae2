package ui

import "golang.org/x/sys/windows"

// alert shows a message without OpenGL.
func alert(message string) {
	_, _ = windows.MessageBox(0, windows.StringToUTF16Ptr(message), windows.StringToUTF16Ptr("Spinscope"), windows.MB_ICONERROR)
}
