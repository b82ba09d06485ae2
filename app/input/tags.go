package input

import (
	"fmt"
	"reflect"

	"github.com/alecthomas/kong"
)

// flags reads the kong tags of a parameter struct. Faulty tags are a fault in the program.
func flags[P any](params *P) []*kong.Flag {
	return kong.Must(params, kong.NoDefaultHelp()).Model.Flags
}

// Defaults returns the parameters that a command has with no flags.
func Defaults[P any]() (params P) {
	for _, flag := range flags(&params) {
		if err := flag.ApplyDefault(); err != nil {
			panic(err)
		}
	}
	return params
}

// Hints returns the function that gives a flag's help text.
func Hints[P any]() func(flag string) string {
	all := flags(new(P))
	return func(name string) string {
		for _, flag := range all {
			if flag.Name == name {
				return flag.Help
			}
		}
		return ""
	}
}

// Arguments returns the flags that set these parameters, without those at their default.
func Arguments[P any](params P) (arguments []string) {
	defaults := Defaults[P]()
	usual := flags(&defaults)
	for i, flag := range flags(&params) {
		switch value := flag.Target; {
		case reflect.DeepEqual(value.Interface(), usual[i].Target.Interface()):
		case flag.IsBool():
			arguments = append(arguments, "--"+flag.Name)
		default:
			arguments = append(arguments, "--"+flag.Name, fmt.Sprint(reflect.Indirect(value)))
		}
	}
	return arguments
}
