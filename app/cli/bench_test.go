//go:build linux

package cli

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"spinscope/physics/check"
	"spinscope/physics/info"
	"spinscope/physics/spins"
	"spinscope/physics/work"
)

const rounds = 5

// launch runs the program as its own process, and returns its answer and its peak memory in MB.
func launch(b *testing.B, line string, environment ...string) (a answer, megabytes float64) {
	c := program(line + " --json")
	c.Env = append(c.Env, environment...)
	output, err := c.Output()
	check.OK(b, err)
	check.OK(b, json.Unmarshal(output, &a))
	return a, float64(c.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024
}

// peer returns the best figure of the peers in SPINSCOPE_PEERS, or NaN without them. They
// get to choose their own BLAS kernels.
func peer(b *testing.B, line string) float64 {
	folder := os.Getenv("SPINSCOPE_PEERS")
	if folder == "" {
		return math.NaN()
	}
	python, err := exec.Command(filepath.Join(folder, "setup")).Output()
	check.OK(b, err)
	c := exec.Command(strings.TrimSpace(string(python)), append([]string{filepath.Join(folder, "peers.py")}, strings.Fields(line)...)...)
	c.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "OPENBLAS_") })
	output, err := c.Output()
	check.OK(b, err)
	var result struct{ Best float64 }
	check.OK(b, json.Unmarshal(output, &result))
	return result.Best
}

// race alternates two measurements of a rate, and reports their medians and ratio.
func race(b *testing.B, name, unit string, ours, theirs func() float64) {
	b.Run(name, func(b *testing.B) {
		var own, other []float64
		for range rounds {
			own, other = append(own, ours()), append(other, theirs())
		}
		slices.Sort(own)
		slices.Sort(other)
		b.ReportMetric(0, "ns/op")
		if b.ReportMetric(own[rounds/2], unit); !math.IsNaN(other[0]) {
			b.ReportMetric(other[rounds/2], "other-"+unit)
			b.ReportMetric(own[rounds/2]/other[rounds/2], "ratio")
		}
	})
}

// training returns the measurement of updates per second, over runs of about two seconds.
func training(b *testing.B, size, hidden, batch int, flags string, environment ...string) func() float64 {
	updates := 0
	return func() float64 {
		data := fmt.Sprint(size, ".npz")
		rate := func(updates int) float64 {
			a, _ := launch(b, fmt.Sprintf("train %s --hidden %d --batch %d --updates %d %s", data, hidden, batch, updates, flags), environment...)
			return float64(updates) / a.TrainSeconds
		}
		if _, err := os.Stat(data); err != nil {
			launch(b, fmt.Sprintf("ising --size %d --per-temperature 400 --out %s", size, data))
		}
		if updates == 0 {
			updates = int(2 * rate(int(rate(200))))
		}
		return rate(updates)
	}
}

func BenchmarkPeers(b *testing.B) {
	b.Chdir(b.TempDir())
	for _, c := range []struct {
		method              string
		size, hidden, batch int
	}{
		{"mean-field", 10, 16, 100}, {"mean-field", 20, 64, 100}, {"mean-field", 32, 169, 100}, {"cd", 20, 64, 100}, {"cd", 32, 169, 100},
		{"mean-field", 7, 9, 100}, {"mean-field", 13, 50, 37}, {"mean-field", 20, 1, 100}, {"mean-field", 20, 400, 100}, {"mean-field", 20, 64, 1000},
	} {
		race(b, fmt.Sprintf("%s-%dx%d-%d-batch%d", c.method, c.size, c.size, c.hidden, c.batch), "updates/s", training(b, c.size, c.hidden, c.batch, "--method "+c.method), func() float64 {
			return peer(b, fmt.Sprintf("train --size %d --hidden %d --batch %d --method %s", c.size, c.hidden, c.batch, c.method))
		})
	}
	race(b, "quench-20x20", "flips/ns", func() float64 {
		a, _ := launch(b, "ising")
		return 200_000 * 100 * 400 / a.SampleSeconds / 1e9
	}, func() float64 { return peer(b, "ising") })
	coins := spins.New(spins.NewLine(16), 1_000_000)
	coins.AddReadoutNoise(0.5, 1)
	race(b, "I16-1e6-shots", "estimates/s", func() float64 {
		start := time.Now()
		_, err := info.FromShots(b.Context(), work.Crew{Workers: runtime.NumCPU()}, coins, info.Singles(spins.Range(16)), info.Options{NoErrors: true})
		check.OK(b, err)
		return 1 / time.Since(start).Seconds()
	}, func() float64 { return 1 / peer(b, "info") })
}

// BenchmarkKernels holds the slower instruction sets against the fastest.
func BenchmarkKernels(b *testing.B) {
	b.Chdir(b.TempDir())
	for _, kernel := range []string{"go", "avx2"} {
		race(b, kernel, "updates/s", training(b, 20, 64, 100, "--method mean-field", "SPINSCOPE_KERNEL="+kernel), training(b, 20, 64, 100, "--method mean-field"))
	}
}

// BenchmarkBusyCores holds the default against one thread, while other programs use every core.
func BenchmarkBusyCores(b *testing.B) {
	b.Chdir(b.TempDir())
	for range runtime.NumCPU() {
		check.OK(b, exec.CommandContext(b.Context(), "sh", "-c", "while :; do :; done").Start())
	}
	race(b, "20x20-64", "updates/s", training(b, 20, 64, 100, "--method mean-field"), training(b, 20, 64, 100, "--method mean-field --threads 1"))
}

func BenchmarkLargestDataset(b *testing.B) {
	b.Chdir(b.TempDir())
	launch(b, "ising --size 32 --out i.npz")
	_, megabytes := launch(b, "train i.npz --method mean-field --hidden 169 --updates 30000 --out m.npz")
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(megabytes, "peak-MB")
}
