#!/bin/sh
shares_program() { false; }
