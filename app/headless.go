//go:build headless

package app

import (
	"fmt"
	"os"
)

func openWindow(details, []string) int {
	fmt.Fprintln(os.Stderr, "spinscope: this build has no window, only the commands: see spinscope --help")
	return 2
}
