package pack

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"functionapp.dev/operator/internal/app/source"
	"functionapp.dev/operator/internal/artifact/exclude"
)

func filesWithKeys(files source.Files) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(name string) bool { return !exclude.HoldsKey(files[name]) })
}

func keyFound(where string) string {
	return where + " holds a private key, which all who can read the app or its code would see"
}

func privateKeyWarnings(files source.Files) (warnings []string) {
	for _, name := range filesWithKeys(files) {
		warnings = append(warnings, "Warning: "+keyFound(name)+"; move it to a Secret")
	}
	return warnings
}

// refuseKeys returns an error if a private key would be packed, in a file, in the settings or in env.
func (f folder) refuseKeys(app map[string]any, env []string) error {
	var errs []error
	for _, pair := range env {
		if name, value, _ := strings.Cut(pair, "="); exclude.HoldsKey([]byte(value)) {
			errs = append(errs, fmt.Errorf("%s; move it to a Secret, or set it in %s and add the line !%[2]s to %s", keyFound("--env "+name), SettingsFile, IgnoreFile))
		}
	}
	settings, err := json.Marshal(app)
	if err != nil {
		return err
	}
	refuse := func(name, cure string) {
		if !f.ignorer.IncludesByName(name) {
			errs = append(errs, fmt.Errorf("%s; %s, or, to pack it all the same, add the line %s to %s", keyFound(name), cure, exclude.LineToInclude(name), IgnoreFile))
		}
	}
	if len(errs) == 0 && f.settings != nil && exclude.HoldsKey(settings) {
		refuse(f.settings.Name, "move the value to a Secret")
	}
	for _, name := range filesWithKeys(f.files) {
		refuse(name, "move it to a Secret and leave the file out")
	}
	return errors.Join(errs...)
}
