package build

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/source"
)

// The last lines that run.sh writes.
const (
	exitPrefix = "functionapp: exit status "
	// SuccessLine ends the log of a build that worked.
	SuccessLine = exitPrefix + "0"
	// FailureLine ends the log of a build that exited with status 1.
	FailureLine = exitPrefix + "1"
	// TimeoutLine ends the log of a build that ran out of time.
	TimeoutLine = "functionapp: out of time"
)

// MemoryCure is the advice for a build that was killed.
const MemoryCure = "raise spec.build.resources.limits.memory"

// SizeCure is the advice for a build whose output is too large to store.
const SizeCure = "make the output smaller: zipped, it may have at most 255 MiB"

// These keep a message well within the size of a condition.
const (
	linesAtEachEnd = 12
	bytesAtEachEnd = 1500
)

var (
	terminalCodes = regexp.MustCompile("\x1b\\[[0-9;?]*[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f]")
	shellTrace    = regexp.MustCompile(`^\++ `)
	killed        = regexp.MustCompile(`(?m)signal: killed|\bKilled$|SIGKILL`)
	// commonCauses match the usual ways in which tools name a file and a line.
	commonCauses = []*regexp.Regexp{
		regexp.MustCompile(`^(?P<file>[^\s:(]+)[:(](?P<line>\d+)(?:[:,]\d+)?\)?: `),
		regexp.MustCompile(`^(?P<file>[^\s:]+\.sh): (?:line )?(?P<line>\d+): `),
		regexp.MustCompile(`^\s*File "(?P<file>[^"]+)", line (?P<line>\d+)`),
	}
)

// Succeeded reports whether a log is that of a build which worked.
func Succeeded(log string) bool {
	_, lastLine := splitLastLine(log)
	return lastLine == SuccessLine
}

func splitLastLine(log string) (output, lastLine string) {
	log = strings.TrimRight(log, "\n")
	end := strings.LastIndexByte(log, '\n') + 1
	return log[:end], log[end:]
}

// Explain returns the failure that a failed build's log describes. The log must be free of Secret values.
func (j *Job) Explain(log string) *v1alpha1.Failure {
	output, lastLine := splitLastLine(log)
	lines := j.relevantLines(output)
	status, ended := strings.CutPrefix(lastLine, exitPrefix)
	switch {
	case lastLine == TimeoutLine && len(lines) == 0:
		return v1alpha1.Failuref(v1alpha1.ReasonDeadlineExceeded, "It printed nothing")
	case lastLine == TimeoutLine:
		return v1alpha1.Failuref(v1alpha1.ReasonDeadlineExceeded, "Its last output was:\n%s", strings.Join(tail(lines), "\n"))
	case !ended && strings.Contains(log, "Upload error 413"):
		return v1alpha1.Failuref(v1alpha1.ReasonBuildFailed, "Fission's storage service refuses the build's output; %s", SizeCure)
	case !ended && storageDown.MatchString(lastLine):
		return v1alpha1.Failuref(v1alpha1.ReasonStorageUnavailable,
			"the builder could not use Fission's storage service; see that storagesvc runs and that pods can reach it; the operator keeps trying")
	case !ended:
		return v1alpha1.Failuref(v1alpha1.ReasonBuildInterrupted, "Fission could not finish the build: %s", strings.Join(tail(j.relevantLines(log)), "\n"))
	}
	failure := &v1alpha1.Failure{Reason: v1alpha1.ReasonBuildFailed}
	lines, found := j.skipToCause(lines, failure)
	if !found {
		lines = append(lines, fmt.Sprintf("the build ended with exit status %.8s", status))
	}
	if status == "137" || killed.MatchString(output) {
		lines = append(lines, "it was killed, most likely for lack of memory; "+MemoryCure)
	}
	failure.Message = strings.TrimSpace(strings.Join(abridged(lines), "\n"))
	return failure
}

// relevantLines drops terminal codes, shell traces, the language's noise and repeated lines.
func (j *Job) relevantLines(output string) []string {
	var lines []string
	for line := range strings.Lines(terminalCodes.ReplaceAllString(output, "")) {
		line = strings.TrimRight(line, " \t\n")
		if line != "" && !shellTrace.MatchString(line) && (j.rules.Noise == nil || !j.rules.Noise.MatchString(line)) {
			lines = append(lines, line)
		}
	}
	return slices.Compact(lines)
}

// skipToCause drops the lines before the first error, and sets the failure's file and line if the log names them.
func (j *Job) skipToCause(lines []string, failure *v1alpha1.Failure) (_ []string, found bool) {
	files, first := source.FilesOf(j.spec), -1
	for i := 0; i < len(lines) && failure.File == ""; i++ {
		for n, cause := range slices.Concat(j.rules.Causes, commonCauses) {
			match := cause.FindStringSubmatch(lines[i])
			if match == nil {
				continue
			}
			failure.File, failure.Line = j.location(files, cause, match)
			// A common pattern also matches harmless lines, so it counts only if it names one of the user's files.
			if first < 0 && (failure.File != "" || n < len(j.rules.Causes)) {
				first = i
			}
			if failure.File == "" {
				continue
			}
			if rest, leads := strings.CutPrefix(lines[i], match[0]); leads && i == first && strings.HasSuffix(match[0], ": ") {
				lines[i] = rest // Describe puts the place back.
			}
			break
		}
	}
	return lines[max(first, 0):], first >= 0
}

// location returns the file and line that a match names, if that file is the user's.
func (j *Job) location(files source.Files, cause *regexp.Regexp, match []string) (string, int32) {
	group := func(name string) string {
		if index := cause.SubexpIndex(name); index >= 0 {
			return match[index]
		}
		return ""
	}
	if dependency := group("dependency"); dependency != "" {
		if line := lineNaming(files[j.manifest()], dependency); line > 0 {
			return j.manifest(), line
		}
		return "", 0
	}
	line, _ := strconv.ParseInt(group("line"), 10, 32) // 0 is no line.
	file := strings.TrimPrefix(group("file"), "./")
	if line > 0 {
		file = cmp.Or(file, j.manifest())
	}
	// Fetched files are not at hand.
	if _, exists := files[file]; !exists && (!source.IsFetched(j.spec) || !fs.ValidPath(file) || path.Ext(file) == "") {
		return "", 0
	}
	return file, int32(line)
}

func lineNaming(manifest []byte, dependency string) int32 {
	word := regexp.MustCompile(`(?i)^[^#]*?(^|[^\w./-])` + regexp.QuoteMeta(strings.ToValidUTF8(dependency, "")) + `($|[^\w./-])`)
	var number int32
	for line := range bytes.Lines(manifest) {
		if number++; word.Match(line) {
			return number
		}
	}
	return 0
}

// abridged keeps both ends of a log. A compiler puts its error first, and an installer puts it last.
func abridged(lines []string) []string {
	start := linesThatFit(lines)
	end := tail(lines[start:])
	if start+len(end) == len(lines) {
		return lines
	}
	return slices.Concat(lines[:start], []string{"..."}, end)
}

func tail(lines []string) []string {
	backwards := slices.Clone(lines)
	slices.Reverse(backwards)
	return lines[len(lines)-linesThatFit(backwards):]
}

// linesThatFit returns how many of the first lines fit in a message. It is at least one, if there is any.
func linesThatFit(lines []string) int {
	size := 0
	for count, line := range lines {
		if size += len(line) + 1; count == linesAtEachEnd || count > 0 && size > bytesAtEachEnd {
			return count
		}
	}
	return len(lines)
}

// storageDown matches the last line that Fission logs when the storage service is down. It does not match a refused upload.
var storageDown = regexp.MustCompile(`failed to download url|error uploading zip file: (.*dial tcp|Upload error 5)`)
