package experiment

import (
	"math"
	"slices"
	"testing"

	"spinscope/app/input"
	"spinscope/physics/check"
	"spinscope/physics/honeycomb"
	"spinscope/physics/pauli"
	"spinscope/physics/spins"
	"spinscope/physics/toric"
)

// timed reports the seconds that one call takes.
func timed(b *testing.B, name string, call func() error) {
	b.Run(name, func(b *testing.B) {
		for b.Loop() {
			check.OK(b, call())
		}
		b.ReportMetric(b.Elapsed().Seconds()/float64(b.N), "s")
		b.ReportMetric(0, "ns/op")
	})
}

func failure[T any](_ T, err error) error { return err }

func BenchmarkMachines(b *testing.B) {
	briefly := func(size, hidden int) (*Model, *Dataset) {
		p := quick(PaperI(size, 100, hidden, 1))
		p.Train.Updates = new(2000)
		return trained(b, p)
	}
	large, _ := briefly(32, 169)
	m, d := briefly(20, 64)
	timed(b, "spectrum-1024x169", func() error { return failure(large.Eigenvectors()) })
	timed(b, "flow-1000x300-400x64", func() error { return failure(FlowParams{Steps: new(300), Chains: 1000}.Run(b.Context(), crew, m, d)) })
	timed(b, "all-pairs-400x64", func() error { return failure(input.Defaults[CouplingsParams]().Run(b.Context(), crew, m)) })
}

func BenchmarkStates(b *testing.B) {
	measure := func(size, shots int, noise float64) (*Quantum, error) {
		return Origin{Toric: &ToricParams{Size: size, Basis: "z", Readout: Readout{shots, noise, 1}}}.Measure(b.Context(), crew)
	}
	timed(b, "shots-64x64-1e5", func() error { return failure(measure(64, 100_000, 0)) })
	q, err := measure(32, 100, 0)
	check.OK(b, err)
	whole := input.FormatParts(slices.Collect(slices.Chunk(spins.Range(q.Sites()), int(math.Ceil(float64(q.Sites())/12)))))
	timed(b, "exact-12-parts-all-of-32x32", func() error { return failure(q.Exact(b.Context(), crew, RegionParams{Parts: whole, GivenValue: 1})) })
	noisy, err := measure(6, 10_000, 0.02)
	check.OK(b, err)
	timed(b, "loops-6x6-weight-4", func() error { return failure(LoopsParams{MaxWeight: new(4)}.Run(b.Context(), crew, noisy.Dataset)) })
	for name, h := range map[string]pauli.Sum{"toric": toric.New(3).Hamiltonian(0.1, 0.1), "honeycomb": honeycomb.New(3).Hamiltonian(1, 1, 1)} {
		timed(b, "ground-18-qubits-"+name, func() error { return failure(h.Ground(b.Context(), crew)) })
	}
}
