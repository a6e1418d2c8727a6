# Tests every change, and publishes the wheel and the site from a tag. docs/developing.md has the settings.
name: Test and publish

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - run: bash .ci/run
      - run: python3 build.py build
        env:
          # For the preview cards. With a domain of your own, set the repository's variable SITE_URL.
          WHOLETURN_SITE_URL: ${{ vars.SITE_URL || format('https://{0}.github.io/{1}/', github.repository_owner, github.event.repository.name) }}
      - uses: actions/upload-pages-artifact@v4
        with:
          path: dist
      - run: |
          .venv/bin/python -m hatchling build --target wheel --directory release
          cp dist/*.zip release
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: release

  release:
    if: github.ref_type == 'tag'
    needs: test
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: release
      - name: Check that the tag is the package's version
        run: test -f "wholeturn-${GITHUB_REF_NAME#v}-py3-none-any.whl"
      - run: gh release create "$GITHUB_REF_NAME" ./*.whl ./*.zip --verify-tag --notes "See CHANGELOG.md."
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}

  site:
    needs: release
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
