name: specmine
description: Fail when the code's behaviour has left its specs
branding:
  icon: check-square
  color: blue

inputs:
  path:
    description: The folder to analyse
    default: .
  specs:
    description: The folder of specs, if it is not openspec/specs in the analysed folder
    default: ""
  strict:
    description: Fail on warnings too
    default: "false"
  sarif:
    description: Also write the findings to this SARIF file
    default: ""

runs:
  using: composite
  steps:
    - name: Download specmine
      id: release
      shell: bash
      env:
        REPOSITORY: ${{ github.server_url }}/${{ github.action_repository }}
        TAG: ${{ github.action_ref }}
      run: |
        echo "$RUNNER_TEMP/specmine/bin" >>"$GITHUB_PATH"
        bash "$GITHUB_ACTION_PATH/tools/install-release" "$REPOSITORY" "$TAG" "$RUNNER_TEMP/specmine" && exit || status=$?
        [[ $status == 3 ]] || exit "$status"
        echo "missing=true" >>"$GITHUB_OUTPUT"
    - name: Name the build
      id: build
      if: steps.release.outputs.missing == 'true'
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        digest=$(find Cargo.* build.rs grammars queries src -type f | LC_ALL=C sort | git hash-object --stdin-paths | git hash-object --stdin)
        echo "digest=$digest" >>"$GITHUB_OUTPUT"
    - name: Restore specmine
      id: cache
      if: steps.release.outputs.missing == 'true'
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/specmine
        key: specmine-${{ runner.os }}-${{ runner.arch }}-${{ steps.build.outputs.digest }}
    - name: Build specmine
      if: steps.release.outputs.missing == 'true' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: cargo install --locked --path "$GITHUB_ACTION_PATH" --root "$RUNNER_TEMP/specmine"
    # Saved before the check, so that a run that finds drift does not build again next time.
    - name: Save specmine
      if: steps.release.outputs.missing == 'true' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/specmine
        key: ${{ steps.cache.outputs.cache-primary-key }}
    - name: Check the specs
      shell: bash
      env:
        INPUT_PATH: ${{ inputs.path }}
        INPUT_SPECS: ${{ inputs.specs }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_SARIF: ${{ inputs.sarif }}
      run: bash "$GITHUB_ACTION_PATH/.github/action/check"
