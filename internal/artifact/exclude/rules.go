// Package exclude says which files of a folder are no part of an app's code, for the plugin and for Git alike.
package exclude

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"functionapp.dev/operator/internal/app/source"
)

// IgnoreFile has the syntax of a .gitignore, and overrides all other rules.
const IgnoreFile = ".fnappignore"

// SettingsFile is the FunctionApp that a folder's code is put into.
const SettingsFile = "functionapp.yaml"

const gitIgnoreFile, maxIgnoreBytes = ".gitignore", 1 << 20

// builtIn leaves out hidden files, where credentials tend to be, and what editors and installers leave behind.
var builtIn = parseRules("the built-in rules", "", `
.*
*~
\#*#
*.sw[op]
[Tt]humbs.db
[Dd]esktop.ini
__MACOSX/
__pycache__/
*.py[co]
/venv/
node_modules/
/kustomization.yaml
`)

// rule is one line of an ignore file.
type rule struct {
	// origin names the file, and base is its folder, ending in a slash unless it is the top.
	origin, base         string
	glob                 string
	negated, foldersOnly bool
	// literal says that the line has no wildcard.
	literal bool
}

var (
	wildcard = regexp.MustCompile(`^(?:[^\\]|\\.)*[*?[]`)
	// literalPattern makes a pattern that matches just a path.
	literalPattern = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`)
)

func parseRules(origin, base, text string) (rules []rule) {
	// To Git, braces are plain characters.
	plainBraces := strings.NewReplacer(`\\`, `\\`, `\{`, `\{`, `\}`, `\}`, "{", `\{`, "}", `\}`)
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		r := rule{origin: origin, base: base, glob: strings.TrimRight(line, " \t")}
		if strings.HasSuffix(r.glob, `\`) && r.glob != line {
			r.glob += " "
		}
		if r.glob == "" || r.glob[0] == '#' {
			continue
		}
		r.glob, r.negated = strings.CutPrefix(r.glob, "!")
		r.glob, r.foldersOnly = strings.CutSuffix(r.glob, "/")
		r.literal = !wildcard.MatchString(r.glob)
		if !strings.Contains(r.glob, "/") {
			r.glob = "**/" + r.glob
		} else if strings.HasSuffix(r.glob, "/**") {
			r.glob += "/*" // What is in the folder, and not the folder itself.
		}
		r.glob = plainBraces.Replace(strings.TrimPrefix(r.glob, "/"))
		rules = append(rules, r)
	}
	return rules
}

func (r rule) matches(name string, isFolder bool) bool {
	below, within := strings.CutPrefix(name, r.base)
	matches, _ := doublestar.Match(r.glob, below) // As in Git, a malformed pattern matches nothing.
	return within && matches && (isFolder || !r.foldersOnly)
}

// IsSettingsFile reports whether a path is the SettingsFile, in any of its spellings.
func IsSettingsFile(name string) bool {
	return strings.EqualFold(name, SettingsFile) || strings.EqualFold(name, "functionapp.yml")
}

// Always reports whether a path is left out whatever the rules say.
func Always(name string) bool {
	base := path.Base(name)
	return base == ".git" || base == gitIgnoreFile || base == IgnoreFile
}

// Rules decide which paths of a folder are left out.
type Rules struct {
	// prefix leads from the top of the Git repository to the folder. It is empty or ends in a slash.
	prefix   string
	git, own []rule
}

// OnDisk starts with the .gitignore files above a folder, if it is in a repository.
func OnDisk(folder string) (*Rules, error) {
	resolved, err := filepath.Abs(folder)
	if err == nil {
		resolved, err = filepath.EvalSymlinks(resolved)
	}
	if err != nil {
		return nil, err
	}
	top, steps := resolved, []string(nil)
	for ; !exists(filepath.Join(top, ".git")); top = filepath.Dir(top) {
		if top == filepath.Dir(top) {
			return &Rules{}, nil
		}
		steps = slices.Insert(steps, 0, filepath.Base(top))
	}
	return InRepository(os.DirFS(top), steps)
}

// InRepository starts with the .gitignore files on the way from the top of a repository to a folder.
func InRepository(top fs.FS, steps []string) (*Rules, error) {
	r := &Rules{}
	for n, step := range steps {
		rules, err := readRules(top, r.prefix+gitIgnoreFile, strings.Repeat("../", len(steps)-n)+gitIgnoreFile, r.prefix)
		if err != nil {
			return nil, err
		}
		r.git, r.prefix = append(r.git, rules...), r.prefix+step+"/"
	}
	return r, nil
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}

// Enter adds the rules of a folder that is about to be read.
func (r *Rules) Enter(root fs.FS, folder string) error {
	base := r.prefix + strings.TrimPrefix(folder+"/", "./")
	gitName, ownName := path.Join(folder, gitIgnoreFile), path.Join(folder, IgnoreFile)
	git, gitErr := readRules(root, gitName, gitName, base)
	own, ownErr := readRules(root, ownName, ownName, base)
	r.git, r.own = append(r.git, git...), append(r.own, own...)
	return errors.Join(gitErr, ownErr)
}

func readRules(root fs.FS, name, origin, base string) ([]rule, error) {
	info, err := fs.Stat(root, name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular() || info.Size() > maxIgnoreBytes:
		return nil, fmt.Errorf("%s must be a text file of at most 1 MiB", origin)
	}
	content, err := fs.ReadFile(root, name)
	return parseRules(origin, base, string(source.PlainText(content))), err
}

// ExcludedBy names the rules that leave a path out, or returns "".
func (r *Rules) ExcludedBy(name string, isFolder bool) string {
	decisive := cmp.Or(lastMatch(r.own, r.prefix+name, isFolder), lastMatch(builtIn, name, isFolder), lastMatch(r.git, r.prefix+name, isFolder))
	if decisive.negated {
		return ""
	}
	return decisive.origin
}

// IncludesByName reports whether an IgnoreFile includes a file by its exact name, in a line such as !tls.pem.
func (r *Rules) IncludesByName(name string) bool {
	return slices.ContainsFunc(r.own, func(own rule) bool { return own.negated && own.literal && own.matches(r.prefix+name, false) })
}

// LineToInclude returns the line that IncludesByName looks for.
func LineToInclude(name string) string { return "!" + literalPattern.Replace(name) }

func lastMatch(rules []rule, name string, isFolder bool) rule {
	for _, r := range slices.Backward(rules) {
		if r.matches(name, isFolder) {
			return r
		}
	}
	return rule{}
}
