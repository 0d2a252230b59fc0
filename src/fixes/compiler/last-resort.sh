#!/bin/sh
# The gcc script in this folder tries this name last. It stands for the system's own compiler.
name=${0##*/}
exec "/usr/bin/${name%-*}" "$@"
