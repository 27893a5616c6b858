package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tenon/tenon/internal/report"
)

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// ask reads one line of standard input. It shows the question only at a terminal.
func (a *app) ask(question string) (string, error) {
	// What PowerShell pipes or saves begins with a byte-order mark. Looking for one would wait past a short answer that is typed.
	var input io.Reader = transform.NewReader(os.Stdin, unicode.BOMOverride(transform.Nop))
	if isTerminal(os.Stdin) {
		fmt.Fprint(a.stderr, report.Printable(question), " ")
		input = os.Stdin
	}
	line, err := bufio.NewReader(input).ReadString('\n')
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return strings.TrimRight(line, "\r\n"), err
}

// askSecret is ask, without showing what is typed.
func (a *app) askSecret(question string) (string, error) {
	if !isTerminal(os.Stdin) {
		return a.ask(question)
	}
	fmt.Fprint(a.stderr, question, " ")
	secret, err := term.ReadPassword(int(os.Stdin.Fd()))
	fmt.Fprintln(a.stderr)
	return string(secret), err
}

// confirm fails unless the user agrees to a statement, or has with --yes.
func (a *app) confirm(statement string) error {
	if a.confirmed {
		return nil
	}
	if !isTerminal(os.Stdin) {
		return fmt.Errorf("pass --yes to confirm: %s", statement)
	}
	answer, err := a.ask(statement + ". Confirm? [y/N]")
	if answer = strings.ToLower(strings.TrimSpace(answer)); err == nil && answer != "y" && answer != "yes" {
		return errors.New("not confirmed, so nothing was done")
	}
	return err
}
