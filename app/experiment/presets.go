package experiment

import (
	"fmt"

	"spinscope/app/input"
	"spinscope/physics/rbm"
	"spinscope/physics/toric"
)

// Preset is a training run that makes its own data.
type Preset struct {
	Name  string
	Data  Origin
	Train TrainParams
}

// PaperI is the paper's dataset and training, as we read them.
func PaperI(size, temps, hidden, seed int) Preset {
	data, train := input.Defaults[IsingParams](), input.Defaults[TrainParams]()
	data.Size, data.Temps, data.Seed = size, &temps, seed
	train.Hidden, train.Method, train.Seed = &hidden, string(rbm.MeanField), seed
	return Preset{fmt.Sprintf("Paper I, N_temp = %d", temps), Origin{Ising: &data}, train}
}

func quick(p Preset) Preset {
	p.Name += ", quick"
	p.Train.Rate, p.Train.Updates = new(0.01), new(10_000)
	return p
}

// PaperT is six hidden units on the z shots of one plaquette.
func PaperT() Preset {
	data, train := input.Defaults[ToricParams](), input.Defaults[TrainParams]()
	train.Sites, train.Hidden = input.FormatList(toric.New(data.Size).Plaquette(5, 5)), new(6)
	return Preset{"Paper T, plaquette", Origin{Toric: &data}, train}
}

// Recovery learns the Ising Hamiltonian from equilibrium samples.
func Recovery() Preset {
	data, train := input.Defaults[IsingParams](), input.Defaults[TrainParams]()
	data.Size, data.Temperature, data.PerTemperature, train.Hidden = 8, new(2.6), new(100_000), new(128)
	return Preset{"Recover the Ising Hamiltonian", Origin{Ising: &data}, train}
}

// Presets lists them all.
func Presets() []Preset {
	ordered, hot := PaperI(20, 100, 64, 1), PaperI(20, 700, 64, 1)
	return []Preset{quick(ordered), quick(hot), ordered, hot, PaperT(), Recovery()}
}
