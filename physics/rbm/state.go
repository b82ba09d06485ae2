package rbm

import (
	"math"
	"slices"

	"spinscope/physics/internal/random"
)

// Method is how the model's term of the gradient is found.
type Method string

// The methods.
const (
	MeanField Method = "mean-field" // one pass with expectations: not maximum likelihood
	CD        Method = "cd"         // Gibbs steps from the data
	PCD       Method = "pcd"        // Gibbs steps on chains that persist
	Exact     Method = "exact"      // the sum over all states, with L-BFGS
)

// Settings fix a training run. The stochastic update is d ← μd + ε·gradient, θ ← θ + d.
type Settings struct {
	Method   Method  `json:"method"`
	Hidden   int     `json:"hidden"`
	Updates  int     `json:"updates"` // for Exact, the iterations over all starts
	Batch    int     `json:"batch"`
	Steps    int     `json:"steps"`
	Rate     float64 `json:"rate"`
	Momentum float64 `json:"momentum"`
	Spread   float64 `json:"spread"`  // of the first weights
	Penalty  float64 `json:"penalty"` // λ in ½λ‖θ‖², for Exact
	Starts   int     `json:"starts"`  // for Exact
	// Decay lowers the rate linearly to 0.
	Decay bool `json:"decay"`
	// Guard ends training when the test likelihood falls, and keeps the best machine.
	Guard bool   `json:"guard"`
	Seed  uint64 `json:"seed"`
}

func (s Settings) rateAt(update int) float64 {
	if s.Decay {
		return s.Rate * (1 - float64(update)/float64(s.Updates))
	}
	return s.Rate
}

// Outcome is how a run ended.
type Outcome string

// The outcomes.
const (
	Unfinished Outcome = "unfinished"
	Finished   Outcome = "finished"
	Overfitted Outcome = "overfitted" // the guard ended it
	Diverged   Outcome = "diverged"
)

// Point is the loss on training and test rows after some updates: the negative
// log-likelihood per row where Likelihood says so, else the mean squared error of
// the reconstruction per site.
type Point struct {
	Update int     `json:"update"`
	Train  float64 `json:"train"`
	Test   float64 `json:"test"`
}

// Snapshot is the weights after some updates.
type Snapshot struct {
	Update  int
	Weights []float32
}

// State is everything that a run needs to go on. Train never changes one that it
// has handed out, nor anything that it points to.
type State struct {
	Settings Settings `json:"settings"`
	DataHash string   `json:"data_hash"`
	Outcome  Outcome  `json:"outcome"`
	Update   int      `json:"update"`
	Start    int      `json:"start"` // starts finished, for Exact
	History  []Point  `json:"history"`
	Loops    int      `json:"loops,omitempty"` // whose own fits the first machine was built from
	// Best is the best machine so far, by test loss under a guard and by the
	// objective for Exact.
	Best       *Machine `json:"-"`
	BestUpdate int      `json:"best_update"`
	BestLoss   float64  `json:"best_loss"`
	Guarded    bool     `json:"guarded"` // the guard ended the best start of Exact

	Current   *Machine   `json:"-"`
	Velocity  *Machine   `json:"-"`
	Chains    []uint64   `json:"-"`
	Snapshots []Snapshot `json:"-"`
}

// NewState returns a run before its first update.
func NewState(s Settings, visible int, dataHash string) State {
	return State{
		Settings: s, DataHash: dataHash, Outcome: Unfinished, Velocity: New(visible, s.Hidden),
		Current: newRandom(visible, s.Hidden, s.Spread, random.New(s.Seed, random.Weights).Rand()),
	}
}

// Machine is the run's result so far.
func (s *State) Machine() *Machine {
	if s.Best != nil && (s.Outcome == Overfitted || s.Settings.Method == Exact) {
		return s.Best
	}
	return s.Current
}

// Likelihood reports whether History holds negative log-likelihoods.
func (s *State) Likelihood() bool {
	return s.Settings.Method == Exact || s.Settings.Guard || s.Settings.Method != MeanField && s.Current.Visible <= cheapToEnumerate
}

// logSpaced returns the first update after the given one on a ladder of about
// count rungs from 1 to total.
func logSpaced(after, total, count int) int {
	for rung := range count {
		if at := int(math.Round(math.Pow(float64(total), float64(rung)/float64(count-1)))); at > after {
			return at
		}
	}
	return total
}

// snapshot records the weights if their turn has come. There are at most 40 in a
// run, and fewer where they would pass 32 MB.
func (s *State) snapshot() {
	count := min(40, max(3, 8<<20/len(s.Current.W())))
	if n := len(s.Snapshots); n > 0 {
		last := s.Snapshots[n-1].Update
		if s.Update == last || s.Outcome == Unfinished && s.Update < logSpaced(last, s.Settings.Updates, count) {
			return
		}
	}
	weights := make([]float32, len(s.Current.W()))
	for i, w := range s.Current.W() {
		weights[i] = float32(w)
	}
	s.Snapshots = slices.Concat(s.Snapshots[:min(len(s.Snapshots), count)], []Snapshot{{s.Update, weights}})
}

// Machine returns the snapshot's weights as a machine without biases.
func (s Snapshot) Machine(visible int) *Machine {
	m := New(visible, len(s.Weights)/visible)
	for i, w := range s.Weights {
		m.Theta[i] = float64(w)
	}
	return m
}
