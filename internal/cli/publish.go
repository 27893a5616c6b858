package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/client"
	"github.com/tenon/tenon/internal/library"
	"github.com/tenon/tenon/pack"
)

const (
	rightsStatement  = "I have the right to use these files in my games"
	progressInterval = 100 * time.Millisecond
)

func (a *app) publishCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "publish [FOLDER|ZIP]",
		Short: "Upload a component package to your library",
		Long:  "Check a component package, and upload it. A name that the library has already becomes that component's next version.",
		Example: `  tenon publish coin
  tenon publish coin.zip --yes`,
		Args: arguments(0, 1),
	}
	a.yesFlag(cmd, "that "+rightsStatement)
	a.strictFlag(cmd)
	games := gamesFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		api, err := connect()
		if err != nil {
			return err
		}
		pkg, err := a.loadPackage(cmd, append(a.names(args), ".")[0], pack.Options{})
		if err != nil {
			return err
		}
		defer pkg.Close()
		if err := a.showChanges(cmd.Context(), api, pkg, *games); err != nil {
			return err
		}
		if err := a.confirm(rightsStatement); err != nil {
			return err
		}
		meter := &meter{out: os.Stderr, live: isTerminal(os.Stderr)}
		result, err := api.Publish(interruptible(cmd), pkg, meter.show)
		meter.end()
		if err == nil {
			a.say("published %s v%d", result.Name, result.Version)
		}
		return blameContent(err)
	}
	return cmd
}

// showChanges prints how a package differs from the library's newest version of it.
// Nothing in that stops a new version, since each copy stays on the one that it has.
func (a *app) showChanges(ctx context.Context, api *client.Client, pkg *pack.Package, games []string) error {
	newest, err := api.Find(ctx, pkg.Name)
	if err != nil {
		return nil //nolint:nilerr // The name is new, or the upload will meet the same error.
	}
	version, err := api.Version(ctx, newest.ComponentID, newest.Number)
	if err != nil {
		return err
	}
	version.Files = slices.DeleteFunc(version.Files, func(file library.File) bool { return file.Name != pack.ManifestName })
	files, err := api.Download(ctx, version)
	if err != nil {
		return err
	}
	for i := range files {
		files[i].Path = fmt.Sprintf("v%d/%s", newest.Number, files[i].Path)
	}
	before, _ := pack.Outline(files) // It misses the files that were not fetched.
	if before == nil {
		return nil
	}
	found, err := a.packageChanges(ctx, before, pkg, games)
	if len(found) > 0 {
		found.Regrade(diag.Error, diag.Warning)
		foldPlaces(found)
		fmt.Fprintf(a.stderr, "changes since v%d, which reach a copy once it is updated:\n\n", newest.Number)
		a.tell(found)
	}
	return err
}

// meter shows an upload's progress: at a terminal on one line, and in a log by quarters.
type meter struct {
	out  io.Writer
	live bool

	mutex    sync.Mutex
	shownAt  time.Time
	quarters int64
}

func (m *meter) show(sent, total int64) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	percent := 100 * sent / max(total, 1)
	format := "uploading: %d%% of %s\n"
	if m.live && (sent == total || time.Since(m.shownAt) > progressInterval) {
		format = "\ruploading: %3d%% of %s"
	} else if m.live || percent/25 <= m.quarters {
		return
	}
	m.shownAt, m.quarters = time.Now(), percent/25
	fmt.Fprintf(m.out, format, percent, library.Bytes(total))
}

func (m *meter) end() {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.live && !m.shownAt.IsZero() {
		fmt.Fprintln(m.out)
	}
}
