#!/bin/sh
# The go command as GoNB sees it. GoNB runs a bare "go get" before each cell, which asks the
# network about every import, the library included. This fetches only the imports that are missing.
go=@GO@
case "$*" in
get | "get -t")
	missing=$("$go" list -e -deps -test -f '{{if not .Dir}}{{.ImportPath}}{{end}}' .) || exit
	[ -n "$missing" ] || exit 0
	set -f
	exec "$go" get -- $missing
	;;
"list -m -e -json ...")
	# goimports lists the modules in use, and can do without those that are not on disk.
	export GOPROXY=off
	;;
esac
exec "$go" "$@"
