name: clawd
description: Run the tests as a boss fight, with a job summary, annotations and the repository's vitals.
branding:
  icon: heart
  color: orange

inputs:
  run:
    description: The test command, as a bash script. Without it the action only reads the vitals.
    default: ""
  path:
    description: The folder to run in, relative to the workspace.
    default: .
  cache:
    description: Keep the pet and the ledger between runs.
    default: "true"
  summary:
    description: Write the job summary.
    default: "true"
  card:
    description: A file to write the share card to, relative to the workspace.
    default: ""
  github-token:
    description: If given, the status of the branch's workflows counts towards health. Needs `actions` read access.
    default: ""

outputs:
  name:
    description: The pet's name.
    value: ${{ steps.check-in.outputs.name }}
  species:
    description: The pet's species; empty while it is an egg.
    value: ${{ steps.check-in.outputs.species }}
  form:
    description: The pet's form, from egg to elder.
    value: ${{ steps.check-in.outputs.form }}
  mood:
    description: The repository's mood, which the pet wears; empty if unknown.
    value: ${{ steps.check-in.outputs.mood }}
  health:
    description: From 0 to 100; empty if unknown.
    value: ${{ steps.check-in.outputs.health }}
  hunger:
    description: From 0 to 100, which is well fed; empty if unknown.
    value: ${{ steps.check-in.outputs.hunger }}
  hygiene:
    description: From 0 to 100; empty if unknown.
    value: ${{ steps.check-in.outputs.hygiene }}
  social:
    description: From 0 to 100; empty if unknown.
    value: ${{ steps.check-in.outputs.social }}
  failures:
    description: The number of failing tests; empty if the output does not say.
    value: ${{ steps.check-in.outputs.failures }}
  report:
    description: The path of the Markdown report of the vitals.
    value: ${{ steps.check-in.outputs.report }}
  card:
    description: The path of the card, if one was written.
    value: ${{ steps.check-in.outputs.card }}

# Inputs reach the scripts only as environment variables, and only the tests' step can fail the job.
runs:
  using: composite
  steps:
    - name: Install clawd
      id: install
      continue-on-error: true
      shell: bash
      env:
        CLAWD_ACTION_JOB: ${{ github.workflow }} ${{ github.job }} ${{ toJSON(matrix) }}
      run: bash "$GITHUB_ACTION_PATH/action/install.sh"

    # A cache is tied to its path, and unpacks relative to the workspace. So the pet passes through there,
    # the one place that is the same on every runner and in every container.
    - name: Restore the pet
      id: restore
      if: inputs.cache == 'true' && steps.install.outcome == 'success'
      continue-on-error: true
      uses: actions/cache/restore@v5
      with:
        path: .clawd-action-cache/clawd.db
        key: ${{ steps.install.outputs.key }}
        restore-keys: ${{ steps.install.outputs.key-prefix }}

    - name: Restore a pet that was cached from the temporary folder
      if: steps.restore.outcome == 'success' && steps.restore.outputs.cache-matched-key == ''
      continue-on-error: true
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.install.outputs.home }}/clawd.db
        key: ${{ steps.install.outputs.key }}
        restore-keys: ${{ steps.install.outputs.key-prefix }}

    - name: Move the pet out of the workspace
      if: inputs.cache == 'true' && steps.install.outcome == 'success'
      continue-on-error: true
      shell: bash
      env:
        CLAWD_HOME: ${{ steps.install.outputs.home }}
      run: bash "$GITHUB_ACTION_PATH/action/cache.sh" take

    - name: Run the tests
      if: inputs.run != ''
      shell: bash
      working-directory: ${{ inputs.path }}
      env:
        CLAWD_ACTION_RUN: ${{ inputs.run }}
        CLAWD_ACTION_SUMMARY: ${{ inputs.summary }}
        CLAWD_ACTION_FOLDER: ${{ steps.install.outputs.folder }}
        CLAWD_ACTION_HOME: ${{ steps.install.outputs.home }}
      run: exec bash "$GITHUB_ACTION_PATH/action/run.sh"

    - name: Check in
      id: check-in
      if: ${{ !cancelled() && steps.install.outcome == 'success' }}
      continue-on-error: true
      shell: bash
      working-directory: ${{ inputs.path }}
      env:
        CLAWD_HOME: ${{ steps.install.outputs.home }}
        CLAWD_ACTION_FOLDER: ${{ steps.install.outputs.folder }}
        CLAWD_ACTION_SUMMARY: ${{ inputs.summary }}
        CLAWD_ACTION_CARD: ${{ inputs.card }}
        GITHUB_TOKEN: ${{ inputs.github-token }}
      run: |
        "$CLAWD_ACTION_FOLDER/bin/python" -I "$GITHUB_ACTION_PATH/action/check_in.py"

    - name: Hand the pet to the cache
      id: offer
      if: ${{ !cancelled() && inputs.cache == 'true' && steps.install.outcome == 'success' }}
      continue-on-error: true
      shell: bash
      env:
        CLAWD_HOME: ${{ steps.install.outputs.home }}
      run: bash "$GITHUB_ACTION_PATH/action/cache.sh" offer

    - name: Keep the pet
      if: ${{ !cancelled() && steps.offer.outcome == 'success' }}
      continue-on-error: true
      uses: actions/cache/save@v5
      with:
        path: .clawd-action-cache/clawd.db
        key: ${{ steps.install.outputs.key }}

    - name: Leave the workspace as it was
      if: ${{ always() && inputs.cache == 'true' }}
      continue-on-error: true
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/cache.sh" clear
