package work

import "time"

// pacer chooses between working as a team and alone. It keeps to the faster, and tries the
// other ever more rarely.
type pacer struct {
	alone       bool
	trying      bool
	spent       time.Duration // in this stint
	rounds      int
	rival       float64       // time for each round the other way, when last measured
	stayed, due time.Duration // since the last trial, and until the next
}

const (
	trial        = 12 * time.Millisecond
	stint        = 80 * time.Millisecond
	shortestStay = 160 * time.Millisecond
	longestStay  = 2500 * time.Millisecond
)

func (p *pacer) record(round time.Duration) {
	p.spent, p.rounds = p.spent+round, p.rounds+1
	if p.spent < trial || p.spent < stint && !p.trying {
		return
	}
	pace := float64(p.spent) / float64(p.rounds)
	p.stayed, p.spent, p.rounds = p.stayed+p.spent, 0, 0
	lost := p.rival > 0 && pace > p.rival
	switch {
	case p.trying && !lost:
		p.trying, p.due, p.stayed = false, shortestStay, 0
		return
	case p.trying:
		p.trying, p.due = false, min(2*max(p.due, shortestStay), longestStay)
	case lost || p.stayed > p.due:
		p.trying = true
	default:
		return
	}
	p.alone, p.rival, p.stayed = !p.alone, pace, 0
}
