# shellcheck shell=bash disable=SC2064,SC2154 # lookups.bash sets the trap's text
# A script has no prompt at which to set the trap.
if [[ $- != *i* && -n $_clawd_trap && $(trap) != *DEBUG* ]]; then trap "$_clawd_trap" DEBUG; fi
