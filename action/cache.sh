#!/usr/bin/env bash
# Carries the store between clawd's folder and the path in the workspace that the cache knows it by.
set -euo pipefail

folder=$GITHUB_WORKSPACE/.clawd-action-cache
case $1 in
take)
  trap 'rm -rf "$folder"' EXIT
  if [ -f "$folder/clawd.db" ]; then
    mkdir -p "$CLAWD_HOME"
    mv "$folder/clawd.db" "$CLAWD_HOME/clawd.db"
  fi
  ;;
offer)
  rm -rf "$folder"
  mkdir "$folder"
  cp "$CLAWD_HOME/clawd.db" "$folder/clawd.db"
  ;;
clear) rm -rf "$folder" ;;
esac
