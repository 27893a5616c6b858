package report

import (
	"net/url"
	"slices"

	"github.com/tenon/tenon/diag"
)

type object = map[string]any

type sarifText struct {
	Text string `json:"text"`
}

type sarifArtifact struct {
	URI string `json:"uri"`
}

type sarifRegion struct {
	StartLine   int `json:"startLine"`
	StartColumn int `json:"startColumn"`
	EndLine     int `json:"endLine"`
	EndColumn   int `json:"endColumn"`
}

type sarifLocation struct {
	ID               int `json:"id,omitzero"`
	PhysicalLocation struct {
		Artifact sarifArtifact `json:"artifactLocation"`
		Region   sarifRegion   `json:"region"`
	} `json:"physicalLocation"`
	Message sarifText `json:"message,omitzero"`
}

type sarifResult struct {
	RuleID    diag.Code       `json:"ruleId"`
	Level     string          `json:"level"`
	Message   sarifText       `json:"message"`
	Locations []sarifLocation `json:"locations"`
	Related   []sarifLocation `json:"relatedLocations,omitempty"`
	Fixes     []sarifFix      `json:"fixes,omitempty"`
}

type sarifFix struct {
	Changes     [1]sarifChange `json:"artifactChanges"`
	Description sarifText      `json:"description"`
}

type sarifChange struct {
	Artifact     sarifArtifact      `json:"artifactLocation"`
	Replacements []sarifReplacement `json:"replacements"`
}

type sarifReplacement struct {
	Deleted  sarifRegion `json:"deletedRegion"`
	Inserted sarifText   `json:"insertedContent"`
}

func artifact(file string) sarifArtifact { return sarifArtifact{(&url.URL{Path: file}).String()} }

func region(at diag.Location) sarifRegion {
	return sarifRegion{at.Line, at.Column, at.EndLine, at.EndColumn}
}

func location(at diag.Location, id int, message string) sarifLocation {
	l := sarifLocation{ID: id, Message: sarifText{message}}
	l.PhysicalLocation.Artifact, l.PhysicalLocation.Region = artifact(at.File), region(at)
	return l
}

// sarif returns a SARIF 2.1.0 log.
func sarif(found diag.List, version string) object {
	levels := map[diag.Severity]string{diag.Error: "error", diag.Warning: "warning", diag.Info: "note"}
	results, rules := make([]sarifResult, len(found)), []object{}
	var codes []diag.Code
	for i := range found {
		d := &found[i]
		if !slices.Contains(codes, d.Code) {
			codes, rules = append(codes, d.Code), append(rules, object{"id": d.Code})
		}
		results[i] = sarifResult{RuleID: d.Code, Level: levels[d.Severity], Message: sarifText{d.Summary()}, Locations: []sarifLocation{location(d.Location, 0, "")}}
		for j, related := range d.Related {
			results[i].Related = append(results[i].Related, location(related.Location, j+1, related.Message))
		}
		if d.Fix != nil {
			results[i].Fixes = []sarifFix{fixOf(results[i].Locations[0].PhysicalLocation.Artifact, d.Fix)}
		}
	}
	return object{
		"$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
		"version": "2.1.0",
		"runs": []object{{
			"tool":       object{"driver": object{"name": "tenon", "version": version, "rules": rules}},
			"columnKind": "unicodeCodePoints",
			"results":    results,
		}},
	}
}

func fixOf(file sarifArtifact, fix *diag.Fix) sarifFix {
	replacements := make([]sarifReplacement, len(fix.Edits))
	for i, edit := range fix.Edits {
		replacements[i] = sarifReplacement{region(edit.Location), sarifText{edit.NewText}}
	}
	return sarifFix{[1]sarifChange{{file, replacements}}, sarifText{fix.Title}}
}
