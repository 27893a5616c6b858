// Package spine reads the exports of the Spine editor as its web runtime does,
// and reports what would stop that runtime from loading them.
package spine

import (
	"bytes"
	"iter"
	"path"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/value"
)

// Atlas says where a skeleton's images lie on one or more pages.
type Atlas struct {
	Source *diag.Source
	Pages  []Page
}

// Page is one image of an atlas.
type Page struct {
	Label
	Width, Height int
	// Premultiplied says that the colours are already multiplied by alpha.
	Premultiplied bool
	Regions       []Label
}

// Label is the line that names a page or a region.
type Label struct {
	Name string
	Span diag.Span
}

// numericEntries gives how many integers each entry holds.
func numericEntries(key string) int {
	switch key {
	case "size", "xy", "orig", "offset":
		return 2
	case "bounds", "offsets":
		return 4
	default:
		return 0
	}
}

// ReadAtlas reads an atlas of Spine 3.8 or later. It returns nil if the text is no atlas.
func ReadAtlas(source *diag.Source) (*Atlas, diag.List) {
	if bytes.IndexByte(source.Text, 0) >= 0 || !utf8.Valid(source.Text) {
		return nil, diag.List{diag.Errorf(diag.BadAsset, diag.InFile(source.Name), "this atlas is not UTF-8 text").
			WithHint("export it again from Spine")}
	}
	atlas := &Atlas{Source: source}
	var page *Page
	for line := range lines(string(source.Text)) {
		trimmed := strings.TrimSpace(line.Name)
		key, entry, isEntry := strings.Cut(trimmed, ":")
		switch {
		case trimmed == "":
			page = nil
		case isEntry && len(atlas.Pages) == 0: // The runtime skips entries that come before the first page.
		case page == nil:
			atlas.Pages = append(atlas.Pages, Page{Label: Label{trimmed, line.Span}})
			page = &atlas.Pages[len(atlas.Pages)-1]
		case !isEntry:
			page.Regions = append(page.Regions, line)
		case !page.set(strings.TrimSpace(key), entry):
			return nil, diag.List{diag.Errorf(diag.BadAsset, source.Locate(line.Span),
				"%s takes %d whole numbers", value.Quote(strings.TrimSpace(key)), numericEntries(strings.TrimSpace(key)))}
		}
	}
	if len(atlas.Pages) == 0 {
		return nil, diag.List{diag.Errorf(diag.BadAsset, diag.InFile(source.Name), "this atlas has no pages").
			WithHint("export it again from Spine")}
	}
	return atlas, nil
}

// set takes an entry of the page or of its last region, and reports whether it is well formed.
func (p *Page) set(key, entry string) bool {
	var numbers []int
	if count := numericEntries(key); count > 0 {
		for field := range strings.SplitSeq(entry, ",") {
			number, err := strconv.Atoi(strings.TrimSpace(field))
			if err != nil {
				return false
			}
			numbers = append(numbers, number)
		}
		if len(numbers) < count {
			return false
		}
	}
	switch {
	case len(p.Regions) > 0:
	case key == "size":
		p.Width, p.Height = numbers[0], numbers[1]
	case key == "pma":
		p.Premultiplied = strings.TrimSpace(entry) == "true"
	}
	return true
}

// lines yields each line without its LF, CRLF or CR.
func lines(text string) iter.Seq[Label] {
	return func(yield func(Label) bool) {
		for start := 0; start < len(text); {
			end := len(text)
			if i := strings.IndexAny(text[start:], "\r\n"); i >= 0 {
				end = start + i
			}
			if !yield(Label{text[start:end], diag.Span{Start: start, End: end}}) {
				return
			}
			if start = end + 1; strings.HasPrefix(text[end:], "\r\n") {
				start++
			}
		}
	}
}

// Locate returns where a page or region is named.
func (a *Atlas) Locate(label Label) diag.Location { return a.Source.Locate(label.Span) }

// CheckRegions reports the regions that a skeleton needs and the atlas lacks.
// One is enough to make the runtime refuse the whole skeleton.
func (a *Atlas) CheckRegions(skeleton *Skeleton) diag.List {
	var all []string
	present, byLooseName := map[string]bool{}, map[string]Label{}
	for _, page := range a.Pages {
		for _, region := range page.Regions {
			all, present[region.Name] = append(all, region.Name), true
			byLooseName[loosely(region.Name)] = region
		}
	}
	names := diag.NewNames(all)
	var found diag.List
	reported := map[string]bool{}
	for _, need := range skeleton.Needs {
		for region := range need.Regions() {
			if present[region] {
				continue
			}
			if !reported[region] {
				reported[region] = true
				found.Add(a.missingRegion(need, region, names, byLooseName[loosely(region)]))
			}
			break // The rest of a sequence would repeat the fault.
		}
	}
	return found
}

// loosely drops the differences between names that are hard to see.
func loosely(name string) string { return strings.ToLower(strings.Join(strings.Fields(name), "")) }

// missingRegion is given the region that is loosely the same, if there is one.
func (a *Atlas) missingRegion(need Need, region string, names *diag.Names, alike Label) diag.Diagnostic {
	d := need.attachment.KeyErrorf(diag.MissingRegion, "the skin %s needs the region %s, which the atlas lacks",
		value.Quote(need.Skin), value.Quote(region))
	if alike.Name != "" {
		return d.WithHint("the atlas has %s; spaces and letter case count", value.Quote(alike.Name)).WithRelated(a.Locate(alike), "here")
	}
	if meant := names.Suggest(region); meant != "" {
		d = d.WithNote("the nearest name in the atlas is %s", value.Quote(meant))
	}
	return d.WithHint("export the skeleton and %s together", path.Base(a.Source.Name))
}
