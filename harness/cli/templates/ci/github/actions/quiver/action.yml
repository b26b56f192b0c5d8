name: Install Quiver
description: Fetches a built Quiver, or else builds one and keeps it in the cache
# Say where Quiver comes from by filling in the defaults below. They stand in this file because
# a pull request from a fork is not given the repository's variables.
inputs:
  archive:
    description: The address of a release archive for the runner's system
    default: ""
  sha256:
    description: That archive's checksum, from SHA256SUMS
    default: ""
  git:
    description: Only if there is no archive, the address of Quiver's git repository
    default: ""
  rev:
    description: The tag or commit to build from it
    default: ""
runs:
  using: composite
  steps:
    - id: cache
      if: inputs.archive == ''
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/quiver
        key: quiver-${{ runner.os }}-${{ runner.arch }}-${{ inputs.rev }}
    - shell: bash
      env:
        QUIVER_ARCHIVE: ${{ inputs.archive }}
        QUIVER_SHA256: ${{ inputs.sha256 }}
        QUIVER_GIT: ${{ inputs.git }}
        QUIVER_REV: ${{ inputs.rev }}
      run: |
        # Outside the checkout, whose rust-toolchain.toml is the game's.
        cd "$RUNNER_TEMP"
        if [ -n "$QUIVER_ARCHIVE" ]; then
          curl --fail --silent --show-error --location --retry 3 --output archive "$QUIVER_ARCHIVE"
          echo "$QUIVER_SHA256 *archive" | sha256sum --check
          case $QUIVER_ARCHIVE in
            *.zip) unzip -q archive -d unpacked ;;
            *) mkdir unpacked && tar -xzf archive -C unpacked ;;
          esac
          mv unpacked/quiver-* quiver
        elif [ -z "$QUIVER_GIT" ] || [ -z "$QUIVER_REV" ]; then
          echo "Name an archive, or git and rev, in .github/actions/quiver/action.yml" >&2
          exit 2
        elif [ ! -d quiver/bin ]; then
          cargo install --locked --root quiver --git "$QUIVER_GIT" --rev "$QUIVER_REV" quiver-harness
        fi
        echo "$RUNNER_TEMP/quiver/bin" >>"$GITHUB_PATH"
    # At once, since a cache that waits for the job's end is not saved if a case fails.
    - if: inputs.archive == '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/quiver
        key: ${{ steps.cache.outputs.cache-primary-key }}
