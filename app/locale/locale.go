// Package locale keeps Fyne from printing an error on stderr, before main begins and for
// every command, where the locale is C or unset. Packages start in the order of their paths
// once their imports have, and Fyne's language package waits for text/template.
package locale

import "os"

func init() {
	name := ""
	for _, variable := range []string{"LANG", "LC_MESSAGES", "LC_ALL"} { // the last one set counts
		if value := os.Getenv(variable); value != "" {
			name = value
		}
	}
	if name == "" || name == "POSIX" || name == "C" || name[:min(2, len(name))] == "C." {
		_ = os.Setenv("LC_ALL", "en_US.UTF-8")
	}
}
