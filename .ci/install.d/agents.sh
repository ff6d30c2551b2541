#!/usr/bin/env bash
# The pinned clients of the other coding agents, and the Node that they need. They stay off the tests' PATH.
# shellcheck source=.ci/tools.sh
. "$(dirname "$0")/../tools.sh"

clients=(@openai/codex@0.177.3 @google/gemini-cli@0.72.0 @github/copilot@1.0.102 opencode-ai@1.19.5)
folder=$TOOLS/agents

from_debian tmux
[ -x "$folder/node/bin/node" ] || micromamba create --yes --quiet --prefix "$folder/node" --channel conda-forge nodejs=22
if [ "$(cat "$folder/installed" 2>/dev/null)" != "${clients[*]}" ]; then
  PATH="$folder/node/bin:$PATH" npm install --silent --no-audit --no-fund --prefix "$folder" "${clients[@]}"
  echo "${clients[*]}" >"$folder/installed"
fi
