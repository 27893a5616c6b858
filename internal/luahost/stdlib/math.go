package stdlib

import (
	"math"
	"math/rand/v2"

	"github.com/tenon/tenon/internal/luahost/vm"
)

func mathLibrary() *vm.Table {
	// The seed is fixed, so that a check gives the same result on every run.
	source := rand.NewPCG(0, 0)
	library := Functions{
		"sqrt": ofFloat(math.Sqrt), "exp": ofFloat(math.Exp), "sin": ofFloat(math.Sin), "cos": ofFloat(math.Cos),
		"tan": ofFloat(math.Tan), "asin": ofFloat(math.Asin), "acos": ofFloat(math.Acos),
		"deg":   ofFloat(func(x float64) float64 { return x * (180 / math.Pi) }),
		"rad":   ofFloat(func(x float64) float64 { return x * (math.Pi / 180) }),
		"floor": rounding(math.Floor), "ceil": rounding(math.Ceil),
		"min": extreme(false), "max": extreme(true),
		"abs": abs, "atan": atan, "log": logarithm, "fmod": fmod, "modf": modf, "tointeger": tointeger, "type": numberType,
		"ult":    func(a vm.Args) []vm.Value { return a.Return(vm.Bool(uint64(a.Int(0)) < uint64(a.Int(1)))) },
		"random": func(a vm.Args) []vm.Value { return a.Return(random(a, rand.New(source))) },
		"randomseed": func(a vm.Args) []vm.Value {
			source.Seed(math.Float64bits(a.Get(0).ToNumber().Float()), 0)
			return nil
		},
	}.opaqueFrom(all).Table()
	library.SetField("pi", vm.Float(math.Pi))
	library.SetField("huge", vm.Float(math.Inf(1)))
	library.SetField("maxinteger", vm.Int(int64(math.MaxInt64)))
	library.SetField("mininteger", vm.Int(int64(math.MinInt64)))
	return library
}

func ofFloat(f func(float64) float64) vm.Native {
	return func(a vm.Args) []vm.Value { return a.Return(vm.Float(f(a.Number(0).Float()))) }
}

func rounding(round func(float64) float64) vm.Native {
	return func(a vm.Args) []vm.Value {
		v := a.Number(0)
		if v.Kind() == vm.KindFloat {
			v = vm.Float(round(v.Float()))
		}
		if i, fits := v.ToInt(); fits {
			v = vm.Int(i)
		}
		return a.Return(v)
	}
}

func extreme(greatest bool) vm.Native {
	return func(a vm.Args) []vm.Value {
		best := a.Number(0)
		for i := range a.Values {
			if v := a.Number(i); (greatest && a.Less(best, v)) || (!greatest && a.Less(v, best)) {
				best = v
			}
		}
		return a.Return(best)
	}
}

func abs(a vm.Args) []vm.Value {
	v := a.Number(0)
	if v.Kind() == vm.KindInt {
		return a.Return(vm.Int(max(v.Int(), -v.Int())))
	}
	return a.Return(vm.Float(math.Abs(v.Float())))
}

func atan(a vm.Args) []vm.Value {
	x := 1.0
	if !a.Get(1).IsNil() {
		x = a.Number(1).Float()
	}
	return a.Return(vm.Float(math.Atan2(a.Number(0).Float(), x)))
}

func logarithm(a vm.Args) []vm.Value {
	x := a.Number(0).Float()
	if a.Get(1).IsNil() {
		return a.Return(vm.Float(math.Log(x)))
	}
	base := a.Number(1).Float()
	result := math.Log(x) / math.Log(base)
	// C is exact for whole powers of these two, and programs round the result down.
	if whole := math.Round(result); (base == 2 || base == 10) && math.Pow(base, whole) == x {
		result = whole
	}
	return a.Return(vm.Float(result))
}

func fmod(a vm.Args) []vm.Value {
	x, y := a.Number(0), a.Number(1)
	if x.Kind() != vm.KindInt || y.Kind() != vm.KindInt {
		return a.Return(vm.Float(math.Mod(x.Float(), y.Float())))
	}
	if y.Int() == 0 {
		a.Refuse(1, "zero")
	}
	return a.Return(vm.Int(x.Int() % y.Int()))
}

func modf(a vm.Args) []vm.Value {
	x, fraction := a.Number(0).Float(), 0.0
	if x != math.Trunc(x) {
		fraction = x - math.Trunc(x)
	}
	return a.Return(rounding(math.Trunc)(a)[0], vm.Float(fraction))
}

func tointeger(a vm.Args) []vm.Value {
	if i, ok := a.Any(0).ToInt(); ok {
		return a.Return(vm.Int(i))
	}
	return a.Return(vm.Nil)
}

func numberType(a vm.Args) []vm.Value {
	switch a.Any(0).Kind() {
	case vm.KindInt:
		return a.Return(vm.String("integer"))
	case vm.KindFloat:
		return a.Return(vm.String("float"))
	default:
		return a.Return(vm.Nil)
	}
}

func random(a vm.Args, source *rand.Rand) vm.Value {
	if len(a.Values) == 0 {
		return vm.Float(source.Float64())
	}
	least, most := int64(1), a.Int(0)
	if len(a.Values) > 1 {
		least, most = most, a.Int(1)
	} else if most == 0 {
		least, most = math.MinInt64, math.MaxInt64
	}
	if least > most {
		a.Refuse(len(a.Values)-1, "interval is empty")
	}
	return vm.Int(least + int64(source.Uint64N(min(uint64(most-least), math.MaxUint64-1)+1)))
}
