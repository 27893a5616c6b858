package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/disk"
	"github.com/tenon/tenon/internal/fspath"
	"github.com/tenon/tenon/pack"
)

func (a *app) packCommand() *cobra.Command {
	var types bool
	cmd := &cobra.Command{
		Use:   "pack [FOLDER]",
		Short: "Check a component package, and write it as one zip",
		Long: `Check a component package, and write its manifest, assets and script as one zip. The same files give the same bytes.

With --types, write the script's types into the folder for your editor, and write a zip only if -o names one.`,
		Example: `  tenon pack coin -o coin.zip
  tenon pack coin --types`,
		Args: arguments(0, 1),
	}
	zip := outputFlag(cmd, "the zip `file` to write; by default it is named after the folder")
	cmd.Flags().BoolVar(&types, "types", false, "write "+pack.DeclarationsName+", and "+pack.EditorConfigName+" if there is none")
	a.strictFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		dir, output := append(a.names(args), ".")[0], *zip
		if path.Base(dir) == pack.ManifestName {
			dir = path.Dir(dir)
		}
		switch {
		case !fspath.IsDir(a.fsys, dir):
			return usageError(cmd, fmt.Errorf("there is no folder %s", dir))
		case output != "" && !strings.EqualFold(path.Ext(output), ".zip"):
			return usageError(cmd, errors.New("the name after -o must end in .zip"))
		case types:
			if err := a.writeTypes(cmd, dir); err != nil || output == "" {
				return err
			}
		case output == "":
			output = folderName(dir) + ".zip"
		}
		return a.writeZip(cmd, dir, a.fsys.Name(output))
	}
	return cmd
}

// writeTypes does not check the script, since an author needs the types most while it is wrong.
func (a *app) writeTypes(cmd *cobra.Command, dir string) error {
	pkg, err := a.loadPackage(cmd, dir, pack.Options{SkipScript: true})
	if err != nil {
		return err
	}
	declarations, config := path.Join(dir, pack.DeclarationsName), path.Join(dir, pack.EditorConfigName)
	err = disk.Stream(declarations, disk.Shared, func(w io.Writer) error {
		_, err := io.WriteString(w, pkg.Declarations())
		return err
	})
	if err != nil {
		return err
	}
	a.say("wrote %s", declarations)
	if _, err := os.Lstat(config); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err = disk.Write(disk.Change{Name: config, After: []byte(pkg.EditorConfig())}); err == nil {
		a.say("wrote %s", config)
	}
	return err
}

func (a *app) writeZip(cmd *cobra.Command, dir, output string) error {
	pkg, err := a.loadPackage(cmd, dir, pack.Options{})
	if err == nil {
		err = disk.Stream(output, disk.Shared, pkg.WriteZip)
	}
	if err == nil {
		a.say("packed %s into %s", pkg.Name, output)
	}
	return err
}

// loadPackage checks a package and prints the findings. It returns only one that passes.
func (a *app) loadPackage(cmd *cobra.Command, name string, options pack.Options) (*pack.Package, error) {
	options.Progress = a.stderr
	pkg, found, err := pack.Load(cmd.Context(), a.fsys, name, options)
	if a.strict {
		found.Regrade(diag.Warning, diag.Error)
	}
	if found.HasErrors() {
		pkg.Close()
		return nil, contentError{&diag.Failure{Reason: "the package has errors", Found: found}}
	}
	a.tell(found)
	return pkg, err
}
