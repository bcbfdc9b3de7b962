//go:build unix

package local

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"functionapp.dev/operator/internal/cli/local/express"
)

// workerDidNotStart is in the guard's message about a worker that ended before it had imported its own libraries.
const workerDidNotStart = "the runtime image has the libraries"

// toolchains has an entry for each language of the catalogue. The versions are those of docs/languages.md.
var toolchains = map[string]toolchain{
	"go": {
		program: "go", title: "Go 1.22 or later", debian: "sudo apt install golang-go", homebrew: "brew install go",
		install: compileGo,
	},
	"nodejs": {
		program: "node", title: "Node.js 22 or later", versionCheck: []string{"-e", "process.exit(+(parseInt(process.versions.node) < 22))"},
		debian: "sudo snap install node --classic", homebrew: "brew install node",
		install:       linkNodeModules,
		missingImport: regexp.MustCompile(`Cannot find (module|package) '[^./]`),
		installer:     installerOf("npm install", "npm install --prefix . PACKAGE"),
	},
	"perl": {
		program: "perl", title: "Perl 5.36 or later", versionCheck: []string{"-e", "use v5.36"},
		debian: "sudo apt install perl", homebrew: "brew install perl",
		install:       linkInstalled("local"),
		needs:         []need{{regexp.MustCompile(workerDidNotStart + `|Can't locate Dancer2\.pm`), "Dancer2 and AnyEvent", "cpan Dancer2 AnyEvent"}},
		missingImport: regexp.MustCompile(`Can't locate \S+\.pm`),
		installer:     func(s *setup) string { return s.inFolder("cpanm --local-lib local MODULE") },
	},
	"php": {
		program: "php", title: "PHP 8.1 or later, with pcntl, posix and tokenizer",
		versionCheck: []string{"-r", `exit((int) (PHP_VERSION_ID < 80100 || array_diff(['pcntl', 'posix', 'tokenizer'], get_loaded_extensions())));`},
		debian:       "sudo apt install php-cli composer", homebrew: "brew install php composer",
		install:       linkComposer,
		needs:         []need{{regexp.MustCompile(workerDidNotStart), "react/http and Monolog", "composer global require react/http monolog/monolog"}},
		missingImport: regexp.MustCompile(`Class "[^"]+" not found|vendor/autoload\.php`),
		installer:     installerOf("composer install", "composer require PACKAGE"),
	},
	"python": {
		program: "python3", title: "Python 3.11 or later", versionCheck: []string{"-c", "import sys; sys.exit(sys.version_info < (3, 11))"},
		debian: "sudo apt install python3 python3-venv", homebrew: "brew install python",
		install:       useVirtualenv,
		needs:         []need{{regexp.MustCompile(`No module named 'flask'`), "Flask", "pip install flask"}},
		missingImport: regexp.MustCompile(`No module named|add \w+ (and \w+ )?to the dependencies`),
		installer:     pipInstaller,
	},
	"ruby": {
		program: "ruby", title: "Ruby 3.1 or later", versionCheck: []string{"-e", "exit((RUBY_VERSION.split('.').map(&:to_i) <=> [3, 1]) >= 0)"},
		debian: "sudo apt install ruby", homebrew: "brew install ruby",
		install:       linkInstalled("vendor/bundle"),
		needs:         []need{{regexp.MustCompile(`cannot load such file -- rack\b[^/-]`), "Rack 2.2", "gem install --user-install rack --version '~> 2.2'"}},
		missingImport: regexp.MustCompile(`cannot load such file -- [^/]`),
		installer:     installerOf("bundle install", "bundle init && bundle add GEM"),
	},
}

// installerOf chooses between the command for an app that lists its dependencies, and the one that starts such a list.
func installerOf(listed, unlisted string) func(*setup) string {
	return func(s *setup) string {
		if s.language.Build.ManifestOf(s.files) == "" {
			return s.inFolder(unlisted)
		}
		return s.inFolder(listed)
	}
}

// linkInstalled is for a language whose worker finds packages in a folder of the app's, which an ignore file usually lists.
func linkInstalled(folder string) func(context.Context, *setup) error {
	return func(_ context.Context, s *setup) error {
		return linkEntries(filepath.Join(s.folder, folder), filepath.Join(s.box.code(), folder))
	}
}

// linkNodeModules gives the copy the packages that Node.js would find from the folder, and the worker its Express.
func linkNodeModules(_ context.Context, s *setup) error {
	modules := filepath.Join(s.box.code(), "node_modules")
	for folder := s.folder; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if err := linkEntries(filepath.Join(folder, "node_modules"), modules); err != nil {
			return err
		}
	}
	return express.Install(filepath.Join(s.box.image(), "node_modules"))
}

// virtualenv returns the active one, or else the folder's own, or "".
func (s *setup) virtualenv() string {
	for _, folder := range []string{os.Getenv("VIRTUAL_ENV"), filepath.Join(s.folder, ".venv"), filepath.Join(s.folder, "venv")} {
		if filepath.IsAbs(folder) && has(folder, "bin/python3") {
			return folder
		}
	}
	return ""
}

func useVirtualenv(_ context.Context, s *setup) error {
	if folder := s.virtualenv(); folder != "" {
		s.env["PATH"] = filepath.Join(folder, "bin") + ":" + s.env["PATH"]
	}
	s.env["PYTHONDONTWRITEBYTECODE"] = "1" // The virtualenv may be in the user's folder.
	return nil
}

func pipInstaller(s *setup) string {
	switch s.language.Build.ManifestOf(s.files) {
	case "requirements.txt":
		return "pip install -r " + quote(filepath.Join(s.folder, "requirements.txt"))
	case "pyproject.toml":
		return "pip install " + quote(s.folder)
	}
	return "pip install PACKAGE"
}

// inVirtualenv aims a pip command at the app's virtualenv, and makes one if there is none. Most systems refuse pip elsewhere.
func (s *setup) inVirtualenv(command string) string {
	if !strings.HasPrefix(command, "pip ") {
		return command
	}
	if folder := s.virtualenv(); folder != "" {
		return quote(filepath.Join(folder, "bin/python3")) + " -m " + command
	}
	folder := filepath.Join(s.folder, ".venv")
	return "python3 -m venv " + quote(folder) + " && " + quote(filepath.Join(folder, "bin/python3")) + " -m " + command
}

// linkComposer gives the app its own packages. The worker takes its libraries from those, or else from Composer's global ones.
func linkComposer(_ context.Context, s *setup) error {
	theirs, copied := filepath.Join(s.folder, "vendor"), filepath.Join(s.box.code(), "vendor")
	if has(theirs, "autoload.php") && has(theirs, "composer") && !has(copied, "autoload.php") {
		// The autoloader finds the app's classes from its own real path, which must be in the copy.
		autoloader, err := os.ReadFile(filepath.Join(theirs, "autoload.php"))
		err = errors.Join(err, s.box.write(map[string][]byte{"vendor/autoload.php": autoloader}),
			os.CopyFS(filepath.Join(copied, "composer"), os.DirFS(filepath.Join(theirs, "composer"))), linkEntries(theirs, copied))
		if err != nil {
			return err
		}
	}
	libraries, home := copied, os.Getenv("HOME")
	appHasThem := has(copied, "react/http") && has(copied, "monolog")
	for _, global := range []string{os.Getenv("COMPOSER_HOME"), filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), home+"/.config"), "composer"), home + "/.composer"} {
		if filepath.IsAbs(global) && has(global, "vendor/autoload.php") && !appHasThem {
			libraries = filepath.Join(global, "vendor")
			break
		}
	}
	return os.Symlink(libraries, filepath.Join(s.box.image(), "vendor"))
}

// has reports whether a path exists.
func has(path ...string) bool {
	_, err := os.Stat(filepath.Join(path...))
	return err == nil
}
