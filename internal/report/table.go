package report

import (
	"bufio"
	"io"
	"strings"
)

// A cell wider than this does not widen its column for the other rows.
const widestColumn = 48

// Table writes rows in columns. Unlike text/tabwriter, it knows wide characters.
func Table(w io.Writer, rows [][]string) error {
	var widths []int
	for _, row := range rows {
		for i := range row {
			if row[i] = Printable(row[i]); i == len(widths) {
				widths = append(widths, 0)
			}
			if width := Width(row[i]); width <= widestColumn {
				widths[i] = max(widths[i], width)
			}
		}
	}
	out := bufio.NewWriter(w)
	for _, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			if widths[i] > 0 || cell != "" {
				line.WriteString(cell + strings.Repeat(" ", max(0, widths[i]-Width(cell))+2))
			}
		}
		out.WriteString(strings.TrimRight(line.String(), " ") + "\n")
	}
	return out.Flush()
}
