// Package report writes the findings of a check: for people, for scripts, and for CI services.
package report

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tenon/tenon/diag"
)

// Formats are the names that [Options].Format takes.
func Formats() []string { return []string{"text", "json", "sarif", "github"} }

// Options say how to write a report.
type Options struct {
	Format string
	// Color and Unfold are for text. Unfold shows a repeated finding in every place.
	Color, Unfold bool
	// Version is Tenon's, for SARIF.
	Version string
}

// Summary counts what a check saw.
type Summary struct {
	Files    int `json:"files"`
	Errors   int `json:"errors"`
	Warnings int `json:"warnings"`
}

// String returns, for example, "2 errors and 1 warning in 14 files".
func (s Summary) String() string {
	var counts []string
	if s.Errors > 0 {
		counts = append(counts, Count(s.Errors, "error"))
	}
	if s.Warnings > 0 {
		counts = append(counts, Count(s.Warnings, "warning"))
	}
	if len(counts) == 0 {
		counts = append(counts, "no problems")
	}
	return "checked " + Count(s.Files, "file") + ": " + strings.Join(counts, ", ")
}

// Count returns a number with its noun, as in "1 file" and "2 entities".
func Count(n int, noun string) string {
	if stem, ok := strings.CutSuffix(noun, "y"); ok && n != 1 {
		noun = stem + "ie"
	}
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// Write writes the findings of a check of that many files.
func Write(w io.Writer, found diag.List, files int, options Options) error {
	if options.Format == "github" || (options.Color && options.Format != "json" && options.Format != "sarif") {
		w = Unguarded(w)
	}
	out := bufio.NewWriterSize(w, 64<<10)
	summary := Summary{files, found.Count(diag.Error), found.Count(diag.Warning)}
	var err error
	switch options.Format {
	case "json":
		err = JSON(out, struct {
			Diagnostics diag.List `json:"diagnostics"`
			Summary     Summary   `json:"summary"`
		}{found, summary})
	case "sarif":
		err = JSON(out, sarif(found, options.Version))
	case "github":
		writeGitHub(out, found)
		fmt.Fprintln(out, summary)
	default:
		writeText(out, found, options)
		fmt.Fprintln(out, summary)
	}
	if err != nil {
		return err
	}
	return out.Flush()
}

// Text writes findings for people, with no summary.
func Text(w io.Writer, found diag.List, options Options) error {
	if options.Color {
		w = Unguarded(w)
	}
	out := bufio.NewWriter(w)
	writeText(out, found, options)
	return out.Flush()
}

// JSON writes any data as Tenon writes all its JSON: indented, in a fixed order, and with a final line end.
func JSON(w io.Writer, data any) error {
	// A file's name need not be UTF-8.
	if err := json.MarshalWrite(w, data, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true), json.Deterministic(true)); err != nil {
		return err
	}
	_, err := io.WriteString(w, "\n")
	return err
}

// writeGitHub writes workflow commands, which GitHub Actions shows on the lines of a pull request.
func writeGitHub(out *bufio.Writer, found diag.List) {
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	commands := map[diag.Severity]string{diag.Error: "error", diag.Warning: "warning", diag.Info: "notice"}
	for i := range found {
		d := &found[i]
		fmt.Fprintf(out, "::%s file=%s,line=%d,col=%d,endLine=%d", commands[d.Severity], Printable(property.Replace(d.File)), d.Line, d.Column, d.EndLine)
		if d.EndLine == d.Line {
			fmt.Fprintf(out, ",endColumn=%d", d.EndColumn)
		}
		fmt.Fprintf(out, ",title=%s::%s\n", d.Code, Printable(data.Replace(strings.Join(append([]string{d.Summary()}, d.Notes...), "\n"))))
	}
}
