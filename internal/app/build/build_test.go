package build_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	. "github.com/onsi/gomega"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/build"
	"functionapp.dev/operator/internal/language/catalogue"
)

type files = map[string]string

func specOf(language string, code files, own *v1alpha1.Build) v1alpha1.FunctionRevisionSpec {
	spec := v1alpha1.FunctionRevisionSpec{Language: language, Files: map[string]v1alpha1.FileText{}, Settings: v1alpha1.Settings{Build: own}}
	for name, text := range code {
		spec.Files[name] = v1alpha1.FileText(text)
	}
	return spec
}

func jobOf(spec v1alpha1.FunctionRevisionSpec) *build.Job {
	language, _ := catalogue.Find(spec.Language)
	return build.For(spec, language)
}

func TestOnlyCodeThatNeedsItIsBuilt(t *testing.T) {
	for _, c := range []struct {
		language string
		code     files
		built    bool
	}{
		{"python", files{"main.py": ""}, false},
		{"python", files{"requirements.txt": "\ufeff# none yet\r\n\r\n"}, false},
		{"python", files{"requirements.txt": "\ufeffgreeting\r\n"}, true},
		{"python", files{"Requirements.TXT": "greeting"}, true},
		{"python", files{"docs/requirements.txt": "sphinx"}, false},
		{"python", files{"requirements.txt": "six", "six-1.0.dist-info/RECORD": ""}, false},
		{"nodejs", files{"package.json": `{"type": "module", "devDependencies": {"eslint": "9"}}`}, false},
		{"nodejs", files{"package.json": "\ufeff" + `{"dependencies": {"greeting": "1"}}`}, true},
		{"nodejs", files{"package.json": `{"dependencies": {"greeting": "1",}}`}, true},
		{"nodejs", files{"package.json": `{"dependencies": {"greeting": "1"}}`, "node_modules/greeting/index.js": ""}, false},
		{"go", files{"main.go": ""}, true},
		{"ruby", files{"Gemfile": "gem 'greeting'"}, true},
		{"ruby", files{"main.rb": ""}, false},
		{"php", files{"composer.json": "{}"}, true},
		{"php", files{"composer.json": "{}", "vendor/autoload.php": ""}, false},
		{"perl", files{"cpanfile": ""}, false},
	} {
		g, archive := NewWithT(t), fstest.MapFS{}
		g.Expect(jobOf(specOf(c.language, c.code, &v1alpha1.Build{Env: []v1alpha1.EnvVar{{Name: "A"}}})) != nil).To(Equal(c.built), "%v", c)
		g.Expect(jobOf(specOf(c.language, c.code, &v1alpha1.Build{Command: "make"}))).NotTo(BeNil())
		for name, text := range c.code {
			archive[name] = &fstest.MapFile{Data: []byte(text)}
		}
		language, _ := catalogue.Find(c.language)
		g.Expect(language.Build.Needed(archive)).To(Equal(c.built), "in an archive: %v", c)
	}
}

func TestTheKeyCoversWhatTheOutputDependsOnAndNothingElse(t *testing.T) {
	key := func(image string, edit func(*v1alpha1.FunctionRevisionSpec)) string {
		spec := specOf("python", files{"requirements.txt": "greeting"}, &v1alpha1.Build{})
		edit(&spec)
		return jobOf(spec).Key(image, "amd64")
	}
	type spec = v1alpha1.FunctionRevisionSpec
	g, plain := NewWithT(t), key("one", func(*spec) {})
	g.Expect(key("one", func(s *spec) {
		s.Version, s.Entrypoint, s.Timeout, s.Env = "2", "other", "1s", []v1alpha1.EnvVar{{Name: "A"}}
		s.Build.Resources = &v1alpha1.Resources{}
	})).To(Equal(plain))
	g.Expect([]string{
		key("two", func(*spec) {}),
		key("one", func(s *spec) { s.Files["main.py"] = "" }),
		key("one", func(s *spec) { s.Build.Command = "make" }),
		key("one", func(s *spec) { s.Build.Env = []v1alpha1.EnvVar{{Name: "A"}} }),
	}).NotTo(ContainElement(plain))
}

func TestAFailureIsExplainedInTheToolsOwnWords(t *testing.T) {
	for name, c := range map[string]struct {
		language     string
		code         files
		output, want string
	}{
		"pip, unknown name": {
			"python", files{"requirements.txt": "# nope\nnope-too\nNope>=2\n"},
			"Looking in indexes: http://index\nERROR: Could not find a version that satisfies the requirement nope>=2 (from versions: none)\n" +
				"\n[notice] A new release of pip is available\n",
			"requirements.txt:3: ERROR: Could not find a version that satisfies the requirement nope>=2 (from versions: none)",
		},
		"pip, bad line": {
			"python", files{"requirements.txt": "a = 1"},
			"ERROR: Invalid requirement: 'a = 1' (from line 1 of requirements.txt)\nHint: = is not a valid operator.\n",
			"requirements.txt:1: ERROR: Invalid requirement: 'a = 1' (from line 1 of requirements.txt)\nHint: = is not a valid operator.",
		},
		"npm, unknown name": {
			"nodejs", files{"package.json": "{\"dependencies\": {\n\"@team/nope\": \"1\"}}"},
			"npm error code E404\nnpm error 404\nnpm error 404  '@team/nope@1' is not in this registry.\nnpm error A complete log of this run can be found in: /root\n",
			"package.json:2: npm error code E404\nnpm error 404  '@team/nope@1' is not in this registry.",
		},
		"Composer, bad JSON": {
			"php", files{"composer.json": "{\n,}"},
			"In JsonFile.php line 347:\n  \n  \"./composer.json\" does not contain valid JSON  \n  Parse error on line 2:  \n\ninstall [--prefer-source]\n",
			"composer.json:2: \"./composer.json\" does not contain valid JSON\n  Parse error on line 2:",
		},
		"Bundler, a typing error": {
			"ruby", files{"Gemfile": "gem 'a'\ngme 'b'"}, "Undefined local variable or method `gme' for Gemfile\n",
			"Gemfile:2: Undefined local variable or method `gme' for Gemfile",
		},
		"the Go compiler": {
			"go", files{"main.go": ""},
			"go: downloading example.com/greeting v1.0.0\n# function\n./main.go:7:2: undefined: x\n./main.go:8:2: undefined: y\n",
			"main.go:7: undefined: x\n./main.go:8:2: undefined: y",
		},
		"a place that is not the user's": {
			"go", files{"main.go": ""}, "\x1b[31m/usr/lib/x.c:1: no\x1b[0m\n", "/usr/lib/x.c:1: no\nthe build ended with exit status 1",
		},
		"no memory": {
			"go", files{"main.go": ""}, "link: signal: killed\n",
			"link: signal: killed\nthe build ended with exit status 1\nit was killed, most likely for lack of memory; " + build.MemoryCure,
		},
	} {
		failure := jobOf(specOf(c.language, c.code, nil)).Explain(c.output + build.FailureLine + "\n")
		NewWithT(t).Expect(failure.Reason).To(Equal(v1alpha1.ReasonBuildFailed), name)
		NewWithT(t).Expect(failure.Describe()).To(Equal(c.want), name)
	}
}

func TestALongFailureKeepsBothEnds(t *testing.T) {
	var log strings.Builder
	for line := range 200 {
		fmt.Fprintf(&log, "./main.go:%d:1: error %[1]d %s\n", line+1, strings.Repeat("x", 400))
	}
	message := jobOf(specOf("go", files{"main.go": ""}, nil)).Explain(log.String() + build.FailureLine).Message
	NewWithT(t).Expect(message).To(And(HavePrefix("error 1 "), ContainSubstring("\n...\n"), ContainSubstring("error 200 ")))
	NewWithT(t).Expect(len(message)).To(BeNumerically("<", 3200))
}

func TestAnOutputThatIsTooLargeToStoreFailsWithTheLimit(t *testing.T) {
	failure := jobOf(specOf("go", files{"main.go": ""}, nil)).Explain(
		build.SuccessLine + "\nError uploading deployment package: error uploading zip file: Upload error 413 Request Entity Too Large\n")
	NewWithT(t).Expect(failure).To(And(HaveField("Reason", v1alpha1.ReasonBuildFailed), HaveField("Message", ContainSubstring("255 MiB"))))
}
