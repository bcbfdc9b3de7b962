package pack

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
)

// IgnoreFile has the syntax of a .gitignore, and overrides all other rules.
const IgnoreFile = ".fnappignore"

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

// ignorer decides which paths of a folder are left out.
type ignorer struct {
	// prefix leads from the top of the Git repository to the folder. It is empty or ends in a slash.
	prefix   string
	git, own []rule
}

// newIgnorer starts with the .gitignore files above the folder, if it is in a repository.
func newIgnorer(folder string) (*ignorer, error) {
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
			return &ignorer{}, nil
		}
		steps = slices.Insert(steps, 0, filepath.Base(top))
	}
	i := &ignorer{}
	for n, step := range steps {
		rules, err := readRules(os.DirFS(top), i.prefix+gitIgnoreFile, strings.Repeat("../", len(steps)-n)+gitIgnoreFile, i.prefix)
		if err != nil {
			return nil, err
		}
		i.git, i.prefix = append(i.git, rules...), i.prefix+step+"/"
	}
	return i, nil
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}

// enter adds the rules of a folder that is about to be read.
func (i *ignorer) enter(root fs.FS, folder string) error {
	base := i.prefix + strings.TrimPrefix(folder+"/", "./")
	gitName, ownName := path.Join(folder, gitIgnoreFile), path.Join(folder, IgnoreFile)
	git, gitErr := readRules(root, gitName, gitName, base)
	own, ownErr := readRules(root, ownName, ownName, base)
	i.git, i.own = append(i.git, git...), append(i.own, own...)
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
	return parseRules(origin, base, string(plainText(content))), err
}

// excludedBy names the rules that leave a path out, or returns "".
func (i *ignorer) excludedBy(name string, isFolder bool) string {
	decisive := cmp.Or(lastMatch(i.own, i.prefix+name, isFolder), lastMatch(builtIn, name, isFolder), lastMatch(i.git, i.prefix+name, isFolder))
	if decisive.negated {
		return ""
	}
	return decisive.origin
}

// includesByName reports whether an IgnoreFile includes a file by its exact name, in a line such as !tls.pem.
func (i *ignorer) includesByName(name string) bool {
	return slices.ContainsFunc(i.own, func(r rule) bool { return r.negated && r.literal && r.matches(i.prefix+name, false) })
}

func lastMatch(rules []rule, name string, isFolder bool) rule {
	for _, r := range slices.Backward(rules) {
		if r.matches(name, isFolder) {
			return r
		}
	}
	return rule{}
}
