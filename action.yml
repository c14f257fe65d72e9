name: flipdrop gate
description: Fails a change that makes a board game engine wrong or slower.

inputs:
  base:
    description: >-
      The commit, branch or tag to compare with. The default is the base of the pull request,
      or the commit before the push.
    default: ''
  options:
    description: Further arguments for `flipdrop regress`, quoted as in a shell.
    default: ''
  working-directory:
    description: The folder that holds flipdrop.toml.
    default: .

outputs:
  markdown:
    description: The path of the summary.
    value: ${{ steps.prepare.outputs.results }}/gate.md
  junit:
    description: The path of the JUnit file.
    value: ${{ steps.prepare.outputs.results }}/gate.xml
  json:
    description: The path of the comparison, which `flipdrop report` reads.
    value: ${{ steps.prepare.outputs.results }}/gate.json

# Inputs reach the script as variables, so that no text of theirs is run as shell code.
runs:
  using: composite
  steps:
    - name: Install the packages that the gate needs
      id: prepare
      shell: bash
      env:
        GATE_FOLDER: ${{ inputs.working-directory }}
        GATE_OPTIONS: ${{ inputs.options }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh" prepare

    - name: Restore flipdrop's build
      id: restore
      uses: actions/cache/restore@v6
      with:
        path: ${{ steps.prepare.outputs.prefix }}
        key: ${{ steps.prepare.outputs.key }}

    - name: Build flipdrop
      if: steps.restore.outputs.cache-hit != 'true'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh" install

    # Now, and not after the job, so that a gate that fails keeps it too.
    - name: Save flipdrop's build
      if: steps.restore.outputs.cache-hit != 'true'
      uses: actions/cache/save@v6
      with:
        path: ${{ steps.prepare.outputs.prefix }}
        key: ${{ steps.prepare.outputs.key }}

    - name: Run the gate and post its summary
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        GATE_BASE: ${{ inputs.base }}
        GATE_OPTIONS: ${{ inputs.options }}
        GATE_EVENT_BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
        GATE_RESULTS: ${{ steps.prepare.outputs.results }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh" gate
