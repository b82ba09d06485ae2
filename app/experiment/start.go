package experiment

import (
	"context"
	"errors"

	"spinscope/physics/info"
	"spinscope/physics/rbm"
	"spinscope/physics/spins"
	"spinscope/physics/work"
)

// firstState is a run before its first update. Small random weights feel only pair
// correlations, so where the data have loops in their place, as shots of a stabiliser state
// do, the default begins from a small exact machine on each loop. It goes on by cd, since
// persistent chains freeze between strong loops.
func (p TrainParams) firstState(ctx context.Context, crew work.Crew, samples *spins.Samples) (run rbm.State, err error) {
	settings, err := p.Settings(samples.Sites())
	if err != nil {
		return run, err
	}
	if p.Method != "auto" || settings.Method != rbm.PCD {
		return rbm.NewState(settings, samples.Sites(), samples.Hash()), nil
	}
	train, _ := samples.Split()
	loops, err := loopsWithoutPairs(ctx, crew.Stage(0, 0.7), samples.Keep(spins.Spread(train, 2000)))
	if err != nil {
		return run, err
	}
	units := 0 // a loop takes one for each of its sites
	for i, loop := range loops {
		if units+len(loop.Sites) > orElse(p.Hidden, mostDefaultHidden) {
			loops = loops[:i]
			break
		}
		units += len(loop.Sites)
	}
	fits := make([]*rbm.Machine, len(loops))
	err = crew.Stage(0.7, 1).Each(ctx, len(loops), func(i int) (err error) {
		sites := loops[i].Sites
		s := exactSettings(len(sites), p.Seed)
		s.Hidden, s.Updates = len(sites), 150*s.Starts
		fits[i], err = rbm.FitCounts(ctx, len(sites), samples.Select(sites).Histogram(train), s)
		return err
	})
	if err != nil {
		return run, err
	}
	if units > 0 {
		settings.Method, settings.Hidden = rbm.CD, max(settings.Hidden, units)
	}
	run, first := rbm.NewState(settings, samples.Sites(), samples.Hash()), 0
	run.Loops = len(loops)
	for i, fit := range fits {
		run.Current.Embed(fit, loops[i].Sites, first)
		first += fit.Hidden
	}
	return run, nil
}

// loopsWithoutPairs searches to the highest weight that takes a few seconds. It returns nothing
// for data with as many correlated pairs as sites, from which training finds its own way.
func loopsWithoutPairs(ctx context.Context, crew work.Crew, samples *spins.Samples) ([]info.Loop, error) {
	const mostSets = 1.1e9 // weight 4 on 400 sites
	weight := info.MaxWeight
	for ; weight > 3; weight-- {
		if sets, _ := info.LoopWork(samples, weight); sets <= mostSets {
			break
		}
	}
	if weight == 3 {
		return nil, nil
	}
	pairs, err := info.FindLoops(ctx, crew.Silent(), samples, 2)
	if err != nil || len(pairs) >= samples.Sites() {
		return nil, err
	}
	loops, err := info.FindLoops(ctx, crew, samples, weight)
	if err != nil && !errors.Is(err, info.ErrTooMany) {
		return nil, err
	}
	return loops[min(len(pairs), len(loops)):], nil
}
