#!/usr/bin/env bash
# Packs this clone, and all that a GPU host lacks, into a folder. A part whose files have not changed is not packed again.
set -euo pipefail
mkdir -p "${1:?name a folder for the bundle}"
bundle=$(cd "$1" && pwd)
python=${2:-3.12}
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
export CGO_ENABLED=1 GOWORK=off

# pack NAME ROOT archives, under NAME/, the files of ROOT that standard input lists.
pack() {
	local archive=$bundle/$1.tar.xz stamp=$bundle/.$1.sum
	sort -u | tar -C "$2" --dereference --no-recursion --ignore-failed-read --verbatim-files-from --files-from - \
		--transform "s,^,$1/," --mode u+w --mtime @0 --owner 0 --group 0 -cf "$stage/part.tar"
	if [[ ! -e $archive ]] || ! sha256sum <"$stage/part.tar" | cmp -s - "$stamp"; then
		echo "packing $1"
		rm -f "$stamp"
		xz --threads=0 --x86 --lzma2=preset=6 <"$stage/part.tar" >"$archive"
		sha256sum <"$stage/part.tar" >"$stamp"
	fi
}

# sources DIR... lists the files that building needs.
sources() {
	find "$@" \( -name testdata -o -path src/cmd \) -prune -o -type f ! -name '*_test.go' -print
}

pinned() { grep -ohP "$1" internal/launch/setup/*.go | head -1; }

go_files() (
	cd "$1"
	printf '%s\n' VERSION go.env bin/go pkg/include/* "pkg/tool/$(go env GOOS)_$(go env GOARCH)"/{asm,cgo,compile,link,vet}
	sources src | grep -v '\.syso$'
)

# The packages in use, all of gonum for the cells, and what the go command reads to trust them.
module_files() {
	local cache=$1 dir
	{
		go list -e -deps -test -tags=cuda -f '{{.Dir}}' ./... | grep -F "$cache/" | sort -u | while read -r dir; do
			find "$dir" -maxdepth 1 -type f ! -name '*_test.go'
		done
		go list -e -deps -test -tags=cuda -f '{{range .EmbedFiles}}{{$.Dir}}/{{.}}{{println}}{{end}}' ./... | grep -F "$cache/"
		go list -m -f '{{.Dir}}' gonum.org/v1/gonum gonum.org/v1/plot | while read -r dir; do
			sources "$dir" | grep -E '\.(go|s|h)$'
		done
		go mod graph | tr ' ' '\n' | sort -u | sed -nE 's/[A-Z]/!\l&/g; s,@v,/@v/v,p' | while read -r module; do
			for file in "$cache/cache/download/$module".{mod,info,ziphash}; do
				[[ ! -e $file ]] || echo "$file"
			done
		done
	} | cut -c "$((${#cache} + 2))-"
}

wheels() {
	python3 -m pip install --quiet --no-compile --no-warn-conflicts --root-user-action ignore --only-binary :all: --python-version "$python" \
		--platform "manylinux2014_$(uname -m)" --platform "manylinux_2_28_$(uname -m)" --target "$@"
}

tools=$stage/tools
mkdir -p "$tools/bin" "$tools/include"
wheels "$tools/python" "$(pinned 'nbconvert==[\d.]+')"
rm -rf "$tools/python/bin"
wheels "$stage/cuda" --no-deps "$(pinned 'nvidia-cuda-runtime-cu12==[\d.]+')" "$(pinned 'nvidia-cuda-nvrtc-cu12==[\d.]+')"
cp "$stage"/cuda/nvidia/{cuda_runtime/include/cuda.h,cuda_nvrtc/include/nvrtc.h} "$tools/include"
# GPU time is expensive, so a tree that does not compile for it stops here. A fixed folder keeps Go's cache valid.
cp -RT "$tools/include" "$bundle/.include"
CGO_CFLAGS="'-I$bundle/.include'" go vet -tags=cuda ./...

if gonb=$(command -v gonb); then
	strip -o "$tools/bin/gonb" "$gonb"
else
	echo "gonb is not on PATH, so the bundle holds none"
fi
GOBIN=$tools/bin CGO_ENABLED=0 go install -ldflags='-s -w' "golang.org/x/tools/cmd/goimports@$(go list -m -f '{{.Version}}' golang.org/x/tools)"

find "$tools" -type f -printf '%P\n' | pack tools "$tools"
go_files "$(go env GOROOT)" | pack go "$(go env GOROOT)"
module_files "$(go env GOMODCACHE)" | pack modules "$(go env GOMODCACHE)"
git -c core.quotePath=false ls-files --cached --others --exclude-standard | pack source .
cp scripts/gpu-checks "$bundle"
du -sh "$bundle"
