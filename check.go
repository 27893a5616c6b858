package tenon

import (
	"context"
	"io/fs"

	"github.com/tenon/tenon/diag"
)

// Report is the outcome of a check.
type Report struct {
	// Diagnostics are in order of file, then position.
	Diagnostics diag.List
	// Files is the number of files that were checked, schemas included.
	Files int
}

// Check checks files and folders, each as part of the project around it. With
// no paths it checks the whole project around ".". Faults in the content are in
// the Report; the error is for a check that could not run, or had nothing to check.
func Check(ctx context.Context, fsys fs.FS, options Options, paths ...string) (*Report, error) {
	selections, err := selectAround(fsys, options, paths)
	if err != nil {
		return nil, err
	}
	return checkAll(ctx, selections)
}

// Check checks the project, or only the files and folders named. Files are
// checked in parallel, and the Report is the same on every run. A folder with settings of its own is checked by those.
func (p *Project) Check(ctx context.Context, paths ...string) (*Report, error) {
	selections, err := p.selectPaths(paths)
	if err != nil {
		return nil, err
	}
	return checkAll(ctx, selections)
}

func checkAll(ctx context.Context, selections []*finder) (*Report, error) {
	report := new(Report)
	for _, selection := range selections {
		r, err := selection.run(ctx, checking)
		if err != nil {
			return nil, err
		}
		if report.Diagnostics == nil {
			report.Diagnostics = r.found
		} else {
			report.Diagnostics = append(report.Diagnostics, r.found...)
		}
		report.Files += r.fileCount
	}
	report.Diagnostics = report.Diagnostics.Sorted()
	return report, nil
}
