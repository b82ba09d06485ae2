LINT := go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0 run
XVFB := xvfb-run -a -s '-screen 0 1440x900x24'
WINDOW := $(XVFB) go test -tags window -count 1
FUZZTIME ?= 5m
# Optional folders from outside the project: the peers' benchmark, and other projects' files.
PEERS ?= $(wildcard ../shared/peers)
REAL_FILES ?= $(wildcard ../shared/data)

.PHONY: run build headless test lint generate bench fuzz monkey soak test-arm64 test-slurm package graphics display

run: build
	./spinscope

build: graphics
	go build -o spinscope .

headless:
	CGO_ENABLED=0 go build -tags headless -o spinscope .

test: lint display
	@.ci/need librsvg2-bin poppler-utils
	SPINSCOPE_REAL_FILES="$(abspath $(REAL_FILES))" go test ./...
	go test -race ./app/job ./physics/work
	$(WINDOW) -race ./app/ui

lint: graphics
	@unformatted=$$(gofmt -l .); [ -z "$$unformatted" ] || { echo "gofmt: $$unformatted"; exit 1; }
	go vet -tags window ./...
	go vet -C physics/internal/simd/gen .
	CGO_ENABLED=0 go vet -tags headless . ./app
	$(LINT) --build-tags window ./...
	$(LINT) --build-tags headless . ./app
	cd physics/internal/simd/gen && $(LINT)

generate:
	go generate ./physics/internal/simd

bench: display
	SPINSCOPE_PEERS="$(abspath $(PEERS))" go test -run '^$$' -bench . -benchtime 1x -timeout 1h ./app/cli
	go test -p 1 -run '^$$' -bench . ./app/experiment ./app/importer ./app/figure
	$(WINDOW) -run '^$$' -bench . -benchtime 1x ./app/ui

fuzz:
	for target in Text JSON NPY B8 Archive; do go test -run '^$$' -fuzz Fuzz$$target -fuzztime $(FUZZTIME) -fuzzminimizetime 1s ./app/importer || exit; done
	go test -run '^$$' -fuzz FuzzTerms -fuzztime $(FUZZTIME) -fuzzminimizetime 1s ./app/experiment

monkey: display
	$(WINDOW) -race -v -timeout 20m -run Monkey ./app/ui -monkey 5m

soak: display
	$(WINDOW) -v -timeout 20m -run MemoryIsSteady ./app/ui -soak 10m

test-arm64:
	@.ci/need qemu-user
	GOARCH=arm64 go test -exec qemu-aarch64 -timeout 1h ./physics/... ./app/importer ./app/store

test-slurm:
	@.ci/need slurmctld slurmd slurm-client munge
	SPINSCOPE_SLURM=1 .ci/with-slurm go test -count 1 -v -run Slurm ./app/cli

package: graphics
	@.ci/need gcc-mingw-w64-x86-64 dpkg-dev imagemagick zip
	.ci/package

graphics:
	@.ci/need gcc libc6-dev pkg-config libgl1-mesa-dev libgl1-mesa-dri xorg-dev libxkbcommon-dev

display: graphics
	@.ci/need xvfb xauth xdotool
