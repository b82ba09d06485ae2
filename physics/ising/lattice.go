package ising

import (
	"context"
	"math"

	"spinscope/physics/gf2"
	"spinscope/physics/internal/random"
	"spinscope/physics/spins"
	"spinscope/physics/work"
)

// Lattice is one configuration that evolves.
type Lattice struct {
	Size   int
	down   []uint8
	near   []uint32
	parent []uint32
	rng    random.Stream
}

// NewLattice returns a random configuration.
func NewLattice(size int, seed uint64) *Lattice {
	return newLattice(size, neighbours(size), random.New(seed, random.Live))
}

func newLattice(size int, near []uint32, key random.Key) *Lattice {
	l := &Lattice{size, make([]uint8, size*size), near, make([]uint32, size*size), key.Stream()}
	for i := range l.down {
		l.down[i] = uint8(l.rng.Uint64() & 1)
	}
	return l
}

// Metropolis makes L² attempts at random sites.
func (l *Lattice) Metropolis(temperature float64) {
	// Indexed by the number of opposite neighbours.
	accept := [8]uint64{uint64(random.Threshold(boltzmann(8, temperature))), uint64(random.Threshold(boltzmann(4, temperature))), 1 << 32, 1 << 32, 1 << 32}
	for range l.down {
		r := l.rng.Uint64()
		site := r >> 32 * uint64(len(l.down)) >> 32
		s, n := l.down[site], l.near[4*site:][:4]
		opposite := s ^ l.down[n[0]] + (s ^ l.down[n[1]]) + (s ^ l.down[n[2]]) + (s ^ l.down[n[3]])
		l.down[site] ^= uint8((r&math.MaxUint32 - accept[opposite&7]) >> 63)
	}
}

// Cluster makes one Swendsen–Wang update: equal neighbours bond with probability
// 1 − e^(−2/T), and each cluster takes a random sign.
func (l *Lattice) Cluster(temperature float64) {
	broken := random.Threshold(boltzmann(2, temperature))
	parent, down := l.parent, l.down
	root := func(i uint32) uint32 {
		for parent[i] != i {
			parent[i] = parent[parent[i]]
			i = parent[i]
		}
		return i
	}
	for i := range parent {
		parent[i] = uint32(i)
	}
	for first := 0; first < len(down); first += 32 {
		var opposite uint64 // bit 2i: to the right of site first+i; bit 2i+1: below it
		count := min(32, len(down)-first)
		for i := range count {
			s, n := down[first+i], l.near[4*(first+i):][:2]
			opposite |= uint64(s^down[n[0]]|(s^down[n[1]])<<1) << (2 * i & 63)
		}
		for bond := range gf2.Ones(^(opposite | l.rng.Mask(broken)) & (1<<(2*count) - 1)) {
			site := first + bond/2
			a, b := root(uint32(site)), root(l.near[4*site+bond%2])
			parent[max(a, b)] = min(a, b)
		}
	}
	var signs uint64
	for i := range down { // a parent has a lower number, so its sign is already drawn
		if i%64 == 0 {
			signs = l.rng.Uint64()
		}
		down[i] = uint8(signs >> (i % 64) & 1)
		down[i] = down[parent[i]]
	}
}

// Pack writes the configuration as bits.
func (l *Lattice) Pack(row gf2.Vector) {
	clear(row)
	for i, down := range l.down {
		row[i>>6] |= uint64(down) << (i & 63)
	}
}

// Equilibrium samples the Boltzmann distribution by cluster updates. Rows come
// from chains of up to 500, spaced by about twice the autocorrelation time.
func Equilibrium(ctx context.Context, crew work.Crew, p Plan) (*spins.Samples, error) {
	const chainLength = 500
	s, near := p.blank(), neighbours(p.Size)
	chains := (p.PerTemperature + chainLength - 1) / chainLength
	return s, crew.Each(ctx, chains*len(p.Temperatures), func(i int) error {
		first := i/chains*p.PerTemperature + i%chains*chainLength
		last := min(first+chainLength, (i/chains+1)*p.PerTemperature)
		t := s.Temperatures[first]
		spacing := 3
		if t > 1.7 && t < 3 {
			spacing = 2 * int(math.Ceil(math.Log2(float64(p.Size))))
		}
		l := newLattice(p.Size, near, random.New(p.Seed, random.Cluster).At(first))
		updates := 60 + 15*spacing // to forget the start
		for row := first; row < last; row++ {
			for range updates {
				if err := ctx.Err(); err != nil {
					return err
				}
				l.Cluster(t)
			}
			l.Pack(s.Bits.Row(row))
			updates = spacing
		}
		return nil
	})
}
