package language

import (
	"fmt"
	"strings"

	"functionapp.dev/operator/api/v1alpha1"
)

// Check judges code without running it. It gives a SyntaxError or an
// EntrypointNotFound only if the guard would certainly fail to load the code.
type Check func(files map[string][]byte, entrypoint string) *v1alpha1.Failure

// BOM is the byte order mark that some editors put at the start of UTF-8.
const BOM = "\ufeff"

// List joins names for a message, and keeps it short. With no names, it gives none.
func List(names []string, none string) string {
	const most = 8
	if len(names) == 0 {
		return none
	}
	shown := make([]string, min(len(names), most))
	for i := range shown {
		shown[i] = fmt.Sprintf("%.80s", names[i])
	}
	list := strings.Join(shown, ", ")
	if len(names) > most {
		list += fmt.Sprintf(" and %d more", len(names)-most)
	}
	return list
}
