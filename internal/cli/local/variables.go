//go:build unix

package local

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/joho/godotenv"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/source"
)

const (
	maxEnvFileBytes = 1 << 20
	// dollar stands in for $ while a file is parsed. The library would expand it, and so cut a password short.
	dollar = "\U0010FFFD"
)

var variableName = regexp.MustCompile(`^[-._a-zA-Z][-._a-zA-Z0-9]*$`)

// variables are an app's own.
type variables struct {
	values map[string]string
	// secret names those that a Secret would give, which the guard keeps out of the log.
	secret []string
}

// readVariables returns what --env-file and --env give. No error quotes a value.
func readVariables(files, flags []string) (map[string]string, error) {
	given := map[string]string{}
	for _, file := range files {
		values, err := readEnvFile(file)
		if err != nil {
			return nil, err
		}
		maps.Copy(given, values)
	}
	for _, flag := range flags {
		name, value, found := strings.Cut(flag, "=")
		if !found {
			value, found = os.LookupEnv(name)
		}
		if !found || !variableName.MatchString(name) {
			return nil, errors.New("--env must be like NAME=value, or the NAME of a variable that your shell exports")
		}
		given[name] = value
	}
	return given, nil
}

func readEnvFile(name string) (map[string]string, error) {
	if info, err := os.Stat(name); err != nil {
		return nil, fmt.Errorf("%w; create it, or correct --env-file", err)
	} else if !info.Mode().IsRegular() || info.Size() > maxEnvFileBytes {
		return nil, fmt.Errorf("%s is no ordinary file of at most 1 MiB; give --env-file one with lines like NAME=value", name)
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := io.ReadAll(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return nil, err
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n", "$", dollar).Replace(string(content))
	if values, valid := parseEnv(text); valid {
		return values, nil
	}
	return nil, fmt.Errorf("%s:%d: write this line as NAME=value in UTF-8, and close any quote that it opens", name, firstBadLine(text))
}

// parseEnv drops the library's error, which quotes the file.
func parseEnv(text string) (_ map[string]string, valid bool) {
	values, err := godotenv.Unmarshal(text + "\n")
	valid = err == nil
	for name, value := range values {
		values[name] = strings.ReplaceAll(value, dollar, "$")
		valid = valid && variableName.MatchString(name) && source.IsText([]byte(value)) && !strings.ContainsRune(value, '\uFFFD')
	}
	return values, valid
}

// firstBadLine returns the number of the line on which the first entry starts that cannot be parsed. An entry may have several lines.
func firstBadLine(text string) int {
	const longestEntry = 200
	lines, start := strings.Split(text, "\n"), 0
	for end := 1; end <= min(len(lines), start+longestEntry); end++ {
		if _, valid := parseEnv(strings.Join(lines[start:end], "\n")); valid {
			start = end
		}
	}
	return start + 1
}

// resolveVariables puts the given variables over the app's own, and names those that a pod would have and that are missing.
func resolveVariables(app *v1alpha1.FunctionApp, given map[string]string) (variables, error) {
	values, fromSecret := map[string]string{}, map[string]bool{}
	var missing []string
	for _, b := range source.Bindings(app.Spec.Settings) {
		for name := range given {
			if name == b.Variable && b.Key != "" {
				fromSecret[name] = b.Secret
			} else if b.Key == "" && strings.HasPrefix(name, b.Variable) {
				fromSecret[name] = fromSecret[name] || b.Secret // Only the cluster knows which object has the key.
			}
		}
		if _, isGiven := given[b.Variable]; b.Key != "" && !b.Optional && !isGiven {
			missing = append(missing, fmt.Sprintf("%s (from key %s of %s)", b.Variable, b.Key, b.Object))
		}
	}
	podFields := map[string]string{"metadata.name": app.Name, "metadata.namespace": app.Namespace}
	for _, variable := range app.Spec.Env {
		switch from := variable.ValueFrom; {
		case from == nil:
			values[variable.Name], fromSecret[variable.Name] = variable.Value, false
		case from.FieldRef != nil:
			values[variable.Name], fromSecret[variable.Name] = podFields[from.FieldRef.FieldPath], false
			if _, isGiven := given[variable.Name]; values[variable.Name] == "" && !isGiven {
				missing = append(missing, fmt.Sprintf("%s (from the pod's %s)", variable.Name, from.FieldRef.FieldPath))
			}
		}
	}
	if len(missing) > 0 {
		return variables{}, fmt.Errorf("there is no value for %s; give each with --env NAME=value, or in a file with --env-file", strings.Join(missing, ", "))
	}
	maps.Copy(values, given)
	maps.DeleteFunc(fromSecret, func(_ string, secret bool) bool { return !secret })
	return variables{values, slices.Sorted(maps.Keys(fromSecret))}, nil
}
