package luahost

import (
	"fmt"
	"strings"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/luahost/stdlib"
	"github.com/tenon/tenon/internal/luahost/vm"
	"github.com/tenon/tenon/spec"
)

// openSchema makes the module tenon.schema, which also answers to PalForge's name for it.
func (h *Host) openSchema() {
	h.checkCaller = vm.NewFunction("check", func(a vm.Args) []vm.Value { return a.Call(a.Get(0), a.From(1)...) })
	h.own = h.declareOwnSpecs()
	h.specMeta = vm.NewTable(1)
	h.specMeta.SetField("__index", stdlib.Functions{
		"validate": h.validateMethod,
		"help":     func(a vm.Args) []vm.Value { return a.ReturnText(h.self(a).Help()) },
		"field":    func(a vm.Args) []vm.Value { return a.Return(h.self(a).descriptor(a.Get(1).Text())) },
	}.Table().Value())
	module := stdlib.Functions{
		"define": h.define, "derive": h.derive, "all": h.allSpecs, "help": h.help,
		"get":      func(a vm.Args) []vm.Value { return a.Return(h.bySpec[h.Specs.Get(a.Get(0).Text())].value()) },
		"nonEmpty": checkOf(spec.NonEmpty), "validId": checkOf(spec.ValidID),
		"constructor": h.newConstructor, "defineOpts": h.defineOpts, "withPack": h.withPack, "fail": h.fail,
		"unwrap": func(a vm.Args) []vm.Value { return a.Return(h.unwrap(a.Get(0))) },
	}.Table()
	h.loaded.SetField("tenon.schema", module.Value())
	h.loaded.SetField("palforge.core.schema", module.Value())
}

// checkOf returns a check of strings in the form that Lua gives checks.
func checkOf(check func(string) error) vm.Native {
	return func(a vm.Args) []vm.Value {
		if err := check(a.Get(0).Text()); err != nil && !a.Get(0).IsOpaque() {
			a.Reserve(len(err.Error()))
			return a.Return(vm.Bool(false), vm.String(err.Error()))
		}
		return a.Return(vm.Bool(true))
	}
}

// self returns the spec that a method is called on.
func (h *Host) self(a vm.Args) *luaSpec {
	s := h.declared[a.Get(0).Table()]
	if s == nil {
		a.Refuse(0, "spec expected; call it with a colon, as in Spec:validate(t)")
	}
	return s
}

func (h *Host) validateMethod(a vm.Args) []vm.Value {
	s := h.self(a)
	context := s.Name
	if !a.Get(2).IsNil() {
		context = a.ToString(a.Get(2))
	}
	kept, faults := h.validate(s, a.Get(1), context)
	h.reject(faults...)
	return a.Return(kept)
}

func (h *Host) allSpecs(a vm.Args) []vm.Value {
	all := vm.NewTable(0)
	for _, s := range h.Specs.All() {
		a.RawSet(all, vm.Int(all.Len()+1), h.bySpec[s].value())
	}
	return a.Return(all.Value())
}

func (h *Host) help(a vm.Args) []vm.Value {
	text, err := h.Specs.Help(a.Get(0).String())
	if err != nil {
		text = h.prefix + err.Error()
	}
	return a.ReturnText(text)
}

// fail lets a constructor that is written in Lua reject its call: fail(message [, table, key]).
func (h *Host) fail(a vm.Args) []vm.Value {
	h.reject(h.spotIn(a.Get(1).Table(), a.Get(2)).fieldError(diag.BadValue, a.Text(0)))
	return nil
}

// withPack calls a function, and makes a pack the owner of what that defines.
func (h *Host) withPack(a vm.Args) []vm.Value {
	outer := h.pack
	defer func() { h.pack = outer }()
	h.pack = a.Get(0).Text()
	return a.Call(a.Any(1), a.From(2)...)
}

// defineOptions is a constructor's second argument.
type defineOptions struct {
	register bool
	pack     string
}

func (h *Host) readOptions(v vm.Value, context string) (options defineOptions, faults diag.List) {
	options = defineOptions{register: true, pack: h.pack}
	refuse := func(code diag.Code, key vm.Value, format string, args ...any) {
		faults.Add(h.spotIn(v.Table(), key).fieldError(code, context+": "+fmt.Sprintf(format, args...)))
	}
	if v.Table() == nil && !v.IsNil() && !v.IsOpaque() {
		refuse(diag.BadType, vm.Nil, `the second argument is the options table { register = false, pack = "packid" }, got %s`, v.TypeName())
	}
	for key, option := range v.Table().All() {
		switch name := key.String(); {
		case name != "register" && name != "pack":
			refuse(diag.UnknownField, key, "unknown define option %q. Valid options: register, pack", name)
		case option.IsOpaque():
		case name == "register" && option.Kind() != vm.KindBool:
			refuse(diag.BadType, key, `define option "register" expects boolean, got %s`, option.TypeName())
		case name == "register":
			options.register = option.Truthy()
		case strings.TrimSpace(option.Text()) == "":
			refuse(diag.BadType, key, `define option "pack" expects a non-empty pack id string, got %s`, option.TypeName())
		default:
			options.pack = option.Text()
		}
	}
	return options, faults
}

// defineOpts reads the options for a constructor that is written in Lua, and returns register and pack.
func (h *Host) defineOpts(a vm.Args) []vm.Value {
	options, faults := h.readOptions(a.Get(0), a.TextOr(1, "define"))
	if h.reject(faults...); options.pack == "" {
		return a.Return(vm.Bool(options.register))
	}
	return a.Return(vm.Bool(options.register), vm.String(options.pack))
}
