# Copy the folders `actions` and `workflows` into your repository's .github folder. Then set the
# repository variables QUIVER_GIT (where Quiver's source is) and QUIVER_REV (a tag or a commit).
name: Install Quiver
description: Builds Quiver once, and takes it from the cache after that
inputs:
  git:
    description: The address of Quiver's git repository
    required: true
  rev:
    description: The tag or commit to install
    required: true
runs:
  using: composite
  steps:
    - id: cache
      uses: actions/cache@v4
      with:
        path: ~/.cargo/bin/quiver
        key: quiver-${{ runner.os }}-${{ runner.arch }}-${{ inputs.rev }}
    - if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      env:
        GIT: ${{ inputs.git }}
        REV: ${{ inputs.rev }}
      run: cargo install --locked --git "$GIT" --rev "$REV" quiver-harness
