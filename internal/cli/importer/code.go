package importer

import (
	"archive/zip"
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	corev1 "k8s.io/api/core/v1"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/source"
)

// stockBuilds are the commands that run a builder image's own script.
var stockBuilds = []string{"", "build", "/build", "/usr/local/bin/build", "defaultBuildCmd"}

// webSocketHandler matches the parameters with which Fission's runtimes call one.
var webSocketHandler = regexp.MustCompile(`\(\s*(ws|socket|websocket)\s*,\s*(clients|wss)\s*\)`)

// convertCode imports the code. It prefers a Package's source to what was built from it, so that the app can be edited.
func (c *conversion) convertCode() error {
	archive, built := c.Package.Spec.Deployment, !c.Package.Spec.Source.IsEmpty()
	if built {
		archive = c.Package.Spec.Source
	} else if c.lang.Build != nil && c.lang.Build.Compiles {
		return errors.New("its Package holds a compiled plugin and no source; make the app from the source, with kubectl fnapp pack")
	}
	c.spec.Entrypoint = c.Function.Spec.Package.FunctionName
	var err error
	switch {
	case archive.OCI != nil:
		err = fmt.Errorf("its code is in the image %s; make the app from the source, with kubectl fnapp pack", archive.OCI.Image)
	case c.ArchiveURL != "" || len(archive.Literal) == 0:
		err = c.convertArchiveURL(archive, built)
	case bytes.HasPrefix(archive.Literal, []byte("PK\x03\x04")):
		err = c.convertZip(archive.Literal, built)
	default:
		c.convertFile(archive.Literal)
	}
	if err != nil {
		return err
	}
	for name, content := range c.Files {
		if slices.Contains(c.lang.Extensions, path.Ext(name)) && !strings.Contains(name, "/") && webSocketHandler.Match(content) {
			return fmt.Errorf("%s: %w", name, errWebSocket)
		}
	}
	c.convertBuild(built)
	return nil
}

func (c *conversion) convertArchiveURL(archive fv1.Archive, built bool) error {
	url, sum := cmp.Or(c.ArchiveURL, archive.URL), archive.Checksum.Sum
	if len(archive.Literal) > 0 {
		sum = fmt.Sprintf("%x", sha256.Sum256(archive.Literal))
	}
	switch {
	case url == "":
		return fmt.Errorf("its Package %s is empty", c.Package.Name)
	case c.ArchiveURL == "" && strings.Contains(url, "/v1/archive?id="):
		return fmt.Errorf("its code is in Fission's storage service; %s", c.archiveURLCure(built))
	case sum == "":
		return fmt.Errorf("its Package has no checksum for %s; set one with fission package update", url)
	}
	c.spec.Code.Archive = &v1alpha1.ArchiveCode{URL: url, SHA256: sum}
	c.note("its code is not checked here: %s must be a zip or tar.gz, on a host that the administrator allows", url)
	return nil
}

func (c *conversion) archiveURLCure(built bool) string {
	command := "getdeploy"
	if built {
		command = "getsrc"
	}
	return fmt.Sprintf("download it with fission package %s --name %s --output code.zip, put that on a web server, and import it with --archive-url",
		command, c.Package.Name)
}

// convertFile imports a single file. Of the entrypoint it keeps only the function's name, as the runtimes do.
func (c *conversion) convertFile(content []byte) {
	c.Files = source.Files{c.lang.InlineFile: content}
	entrypoint := c.spec.Entrypoint
	switch c.spec.Entrypoint = ""; {
	case c.Environment.Spec.Version < 2, c.lang.Name == "perl":
	case c.lang.Name == "nodejs":
		_, c.spec.Entrypoint, _ = strings.Cut(entrypoint, ".")
	case c.lang.Name == "php" && entrypoint != "" && !strings.Contains(entrypoint, "::"):
		c.spec.Entrypoint = c.lang.InlineFile // It is run as a script.
	case c.lang.Name == "php":
		_, c.spec.Entrypoint, _ = strings.Cut(entrypoint, "::")
	default:
		c.spec.Entrypoint = entrypoint[strings.LastIndex(entrypoint, ".")+1:]
	}
}

func (c *conversion) convertZip(content []byte, built bool) error {
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return fmt.Errorf("reading the zip of Package %s: %w", c.Package.Name, err)
	}
	c.Files = source.Files{}
	room := int64(source.MaxBytes)
	for _, entry := range archive.File {
		if entry.FileInfo().IsDir() || source.IsMacOSMetadata(entry.Name) || slices.Contains(strings.Split(entry.Name, "/"), "__pycache__") {
			continue
		}
		content, err := readAtMost(entry, room+1)
		if err != nil {
			return fmt.Errorf("reading %q in Package %s: %w", entry.Name, c.Package.Name, err)
		}
		if room -= int64(len(content)); room < 0 || len(c.Files) == source.MaxFiles {
			return fmt.Errorf("its code is above the %d KiB or %d files that a manifest holds; %s", source.MaxBytes>>10, source.MaxFiles, c.archiveURLCure(built))
		}
		c.Files[path.Clean(entry.Name)] = content
		if entry.Mode()&0o100 != 0 && !built && bytes.HasPrefix(content, []byte("\x7fELF")) {
			c.note("%q will not be executable; add build.command: chmod +x", entry.Name)
		}
	}
	// Fission's Node.js runtime reads a bare word as a file, but the guard tries it as an export first.
	if word := c.spec.Entrypoint; c.lang.Name == "nodejs" && word != "" && !strings.Contains(word, ".") {
		if i := slices.IndexFunc(c.lang.Extensions, func(extension string) bool { return c.Files[word+extension] != nil }); i >= 0 {
			c.spec.Entrypoint += c.lang.Extensions[i]
		}
	}
	return nil
}

func readAtMost(entry *zip.File, limit int64) ([]byte, error) {
	file, err := entry.Open()
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, limit))
}

func (c *conversion) convertBuild(built bool) {
	builder := c.Environment.Spec.Builder
	if !built {
		if c.lang.Build.NeededBy(c.Files) {
			c.spec.Build = &v1alpha1.Build{Command: "true"}
			c.note("Fission never installed what its %s lists, so build.command does nothing; remove that to have it installed", cmp.Or(c.lang.Build.ManifestOf(c.Files), c.lang.Build.Manifests[0]))
		}
		return
	}
	build := v1alpha1.Build{}
	if command := cmp.Or(c.Package.Spec.BuildCommand, builder.Command); !slices.Contains(stockBuilds, command) {
		build.Command = command
		// An app's files have no modes.
		if program, _, _ := strings.Cut(command, " "); strings.Contains(program, "/") && !path.IsAbs(program) {
			build.Command = "chmod +x " + program + " && " + command
		}
		if c.lang.Build != nil && c.lang.Build.Compiles {
			c.note("its build command %q now runs before the compiler, and must not compile the plugin itself", command)
		}
	}
	var containers []corev1.Container
	if builder.Container != nil {
		containers = append(containers, *builder.Container)
	}
	if builder.PodSpec != nil {
		containers = append(containers, builder.PodSpec.Containers...)
		c.noteDroppedFields("its builder's podspec", builder.PodSpec, "containers")
	}
	for i := range containers {
		for _, variable := range c.variables(containers[i].Env) {
			if variable.ValueFrom != nil && variable.ValueFrom.FieldRef != nil {
				c.note("the builder's variable %s is not carried over, since a build cannot read its pod's fields", variable.Name)
			} else {
				build.Env = append(build.Env, variable)
			}
		}
		c.noteDroppedFields("its builder's container", &containers[i], "name", "env")
	}
	if build.Command != "" || len(build.Env) > 0 {
		c.spec.Build = &build
	}
}
